"""What each role gains and loses between two policies."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from remit.policy import urls
from remit.policy.claims import claims_of
from remit.policy.compiled import Policy
from remit.policy.schema import EVERY, RequestPattern, Spec

Kind = Literal["system", "controller", "workflow", "collection", "origin", "request"]
_WORDING = {"display_name", "aliases", "description", "examples", "intent_tags", "answer", "owner", "version"}


class Grant(NamedTuple):
    system: str
    kind: Kind
    name: str


class Shift(NamedTuple):
    """One grant, and the roles that gain or lose it. The role "*" is everyone."""

    grant: Grant
    gained: list[str]
    lost: list[str]
    through: tuple[str, ...] = ()  # for a controller that is not switched on, those that depend on it


def shifts(old: Policy, new: Policy) -> list[Shift]:
    """Gains first."""
    roles = sorted({*old.config.roles, *new.config.roles})
    found = []
    for system in sorted(touched_systems(old, new)):
        before, after = holders(old, system, roles), holders(new, system, roles)
        for grant in sorted(before.keys() | after.keys()):
            had, has = before.get(grant, set()), after.get(grant, set())
            if had != has:
                through = _dependents(new if has else old, grant)
                found.append(Shift(grant, _beyond(has, had), _beyond(had, has), through))
    return sorted(found, key=lambda shift: not shift.gained)


def holders(policy: Policy, system: str, roles: Iterable[str]) -> dict[Grant, set[str]]:
    """Which of these roles, each by itself, hold each grant of a system."""
    found: dict[Grant, set[str]] = {}
    for role in (EVERY, *roles):
        for grant in grants(policy, system, frozenset({role} - {EVERY})):
            found.setdefault(grant, set()).add(role)
    return found


def grants(policy: Policy, key: str, roles: frozenset[str]) -> Iterator[Grant]:
    """All that someone with these roles may have in a system, on its least narrowed page."""
    if not policy.may_use(key, roles):
        return
    system, assembly = policy.systems[key], policy.assembly_of(key, roles)
    claims = [claim for controller in assembly.controllers.values() for claim in claims_of(controller, system)]
    names: dict[Kind, Iterable[str | None]] = {
        "system": [key],
        "controller": assembly.controllers,
        "workflow": assembly.workflows,
        "collection": [*assembly.collections, system.fallback_kb],
        "origin": [*policy.origins_of(key), *system.extra_origins, *(read.origin for read in system.reads)],
        "request": [*map(_spell, (*system.reads, *claims)), *(f"WebSocket {path}" for path in system.websockets)],
    }
    yield from (Grant(key, kind, name) for kind, listed in names.items() for name in listed if name)


def touched_systems(old: Policy, new: Policy) -> set[str]:
    """The systems in which a grant or a verdict may differ. The others need not be assembled."""
    every = {*old.systems, *new.systems}
    touched = {key for key in every if _differ(old.systems.get(key), new.systems.get(key))}
    origins = {
        origin for policy in (old, new) for key in touched & {*policy.systems} for origin in policy.origins_of(key)
    }
    if origins:  # a changed rule can move the pages of whatever shares its origin
        touched |= {key for key in old.systems if urls.overlap(old.origins_of(key), origins)}
    changed = set()
    for one, other in ((old, new), (new, old)):
        for ours, theirs in ((one.controllers, other.controllers), (one.config.workflows, other.config.workflows)):
            for key, offer in ours.items():
                if _differ(offer, theirs.get(key)):
                    touched.update(offer.allowed_business_systems)
                    changed.add(key)
    touched |= {key for key, system in new.systems.items() if not changed.isdisjoint(system.controllers)}
    touched |= _calling_into(old, touched) | _calling_into(new, touched)
    return every if EVERY in touched else touched & every


def touched_origins(old: Policy, new: Policy, systems: set[str]) -> set[str]:
    """Where a request may be judged differently because of these systems."""
    return {origin for one in (old, new) for key in systems & {*one.systems} for origin in one.origins_named_by(key)}


def _differ(one: Spec | None, other: Spec | None) -> bool:
    """In anything that could bear on a grant or a verdict."""
    if one is other or one is None or other is None:
        return one is not other
    return any(getattr(one, name) != getattr(other, name) for name in type(one).model_fields.keys() - _WORDING)


def _calling_into(policy: Policy, systems: set[str]) -> set[str]:
    """The systems of the workflows that have a step in one of these."""
    return {
        home
        for workflow in policy.config.workflows.values()
        for home in workflow.allowed_business_systems
        if any(policy.system_for_step(str(step.call), step.system, home) in systems for step in workflow.calls())
        or (home == EVERY and systems)
    }


def _beyond(these: set[str], those: set[str]) -> list[str]:
    return [EVERY] if EVERY in these - those else sorted(these - those)


def _dependents(policy: Policy, grant: Grant) -> tuple[str, ...]:
    if grant.kind != "controller" or grant.name in policy.systems[grant.system].controllers:
        return ()
    near = policy.controllers_naming(grant.system)
    return tuple(key for key in near if grant.name in policy.controllers[key].depends_on)


def _spell(pattern: RequestPattern) -> str:
    fields = [f"{name}={'|'.join(values)}" for name, values in sorted(pattern.fields.items())]
    return " ".join([pattern.method, f"{pattern.origin or ''}{pattern.path}", *fields])
