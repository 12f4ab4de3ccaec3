"""Tells a change that only narrows from one that needs a review.

It lists the edits that are known to be safe. Any other, such as one to a field added later, counts as widening.
It compares fields rather than roles' grants, because two roles held together can gain what neither gains alone.
"""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from remit.policy import urls
from remit.policy.claims import claims_of
from remit.policy.compiled import Policy
from remit.policy.schema import EVERY, SECTIONS, Case, Controller, Spec, Suite, System, UrlRule


class Concern(NamedTuple):
    section: str
    key: str
    kind: str  # added, removed or changed
    field: str = ""


def concerns(old: Policy, new: Policy) -> list[Concern]:
    """Why the change may widen access or alter behaviour. With none, it only narrows."""
    found: list[Concern] = []
    for section in SECTIONS:
        before, after = _parts(old, section), _parts(new, section)
        for key in sorted(before.keys() | after.keys()):
            was, now = before.get(key), after.get(key)
            if was is not now and was != now:
                found += _concerns_with(section, key, was, now, old, new)
    return found


def _any(was: Any, now: Any) -> bool:
    return True


def _fewer(was: list[Any] | None, now: list[Any] | None) -> bool:
    """None and ["*"] set no limit."""
    return was is None or was == [EVERY] or (now is not None and all(item in was for item in now))


def _more(was: list[Any], now: list[Any]) -> bool:
    return all(item in now for item in was)


def _only_removed(was: list[Any], now: list[Any]) -> bool:
    return _more(now, was)


def _unset(was: Any, now: Any) -> bool:
    return not now


def _stricter(*order: str) -> Callable[[str, str], bool]:
    return lambda was, now: order.index(now) > order.index(was)


def _keeps_dangerous_cases(was: list[Case], now: list[Case]) -> bool:
    kept = {case.key: case for case in now}
    guarding = (c for c in was if any(t and (t.expect.forbidden or t.expect.allowed is not None) for t in (c, c.then)))
    return all(kept.get(case.key) == case for case in guarding)


_LABELS = {"display_name": _any, "description": _any}
_OFFER = {"owner": _any, "version": _any, "allowed_roles": _fewer}  # its description is part of the model's prompt
_SAFE: dict[str, dict[str, Callable[[Any, Any], bool]]] = {
    "roles": {**_LABELS},
    "collections": {**_LABELS},
    "business_systems": {  # its name and description route requests, and the model reads its name
        **dict.fromkeys(("extra_origins", "kb_collections", "reads", "websockets"), _only_removed),
        "roles": _fewer,
        "fallback_kb": _unset,
        "other_writes": _stricter("allow", "ask", "deny"),
    },
    "controllers": {
        **_OFFER,
        "danger_level": _stricter("low", "medium", "high"),
        "preconditions": _more,
        "masked": _more,
        "groups": _fewer,
    },
    "workflows": {**_OFFER, "allowed_business_systems": _fewer},
    "models": {"input_price": _any, "output_price": _any},
    "suites": {"description": _any, "test_copy": _unset},
}


def _parts(policy: Policy, section: str) -> Mapping[str, Spec]:
    return policy.controllers if section == "controllers" else getattr(policy.config, section)


def _concerns_with(
    section: str, key: str, was: Spec | None, now: Spec | None, old: Policy, new: Policy
) -> Iterator[Concern]:
    kind = "added" if was is None else "removed" if now is None else "changed"
    if section in ("roles", "collections", "suites"):  # a bare name grants nothing
        was, now = was or SECTIONS[section](), now or SECTIONS[section]()
    if was is None or now is None:
        if was is None or not _safe_to_remove(section, key, was, old, new):
            yield Concern(section, key, kind)
        return
    safe = _SAFE[section] | _safe_here(key, was, now, old, new)
    for field in type(was).model_fields:
        before, after = getattr(was, field), getattr(now, field)
        if before != after and field != "name" and not (field in safe and safe[field](before, after)):
            yield Concern(section, key, "changed", field)


def _safe_to_remove(section: str, key: str, was: Spec, old: Policy, new: Policy) -> bool:
    if isinstance(was, System):
        return _stands_alone(key, old)
    if isinstance(was, Controller):
        return _leaves_no_claim(was, [], new)
    return section == "workflows"


def _safe_here(key: str, was: Spec, now: Spec, old: Policy, new: Policy) -> dict[str, Callable[[Any, Any], bool]]:
    """The edits whose safety depends on the rest of the configuration."""
    if isinstance(was, Controller):
        return {
            "allowed_business_systems": lambda before, after: (
                _fewer(before, after) and _leaves_no_claim(was, after, new) and not _is_a_step(key, new)
            ),
            "approver_role": lambda before, after: not was.needs_approval,
        }
    if isinstance(was, System) and isinstance(now, System):
        return {
            "url_rules": lambda a, b: _narrower_pages(a, b) or (_fewer_pages(was, now) and _stands_alone(key, old)),
            "controllers": lambda a, b: _only_removed(a, b) and _keeps_claims(key, old, new),
        }
    if isinstance(now, Suite):  # a case of a test copy writes to its address, with the logins lent to evals
        return {"cases": lambda a, b: _keeps_dangerous_cases(a, b) and (not now.test_copy or _only_removed(a, b))}
    return {}


def _is_a_step(controller: str, policy: Policy) -> bool:
    """Its list of systems then decides where the step runs."""
    return any(step.call == controller for flow in policy.config.workflows.values() for step in flow.calls())


def _keeps_claims(key: str, old: Policy, new: Policy) -> bool:
    """A controller that does not name a system claims requests there only while it is switched on."""
    gone = set(old.systems[key].controllers).difference(new.controllers_around(key))
    return not any(claims_of(old.controllers[name], old.systems[key]) for name in gone)


def _leaves_no_claim(controller: Controller, kept: list[str], new: Policy) -> bool:
    """A request that nothing claims any more can be sent by clicking."""
    named = new.systems if controller.allowed_business_systems == [EVERY] else controller.allowed_business_systems
    return not any(claims_of(controller, new.systems[key]) for key in named if key in new.systems and key not in kept)


def _narrower_pages(was: list[UrlRule], now: list[UrlRule]) -> bool:
    return len(was) == len(now) and all(
        _fewer(before.only, after.only) and before.model_copy(update={"only": after.only}) == after
        for before, after in zip(was, now, strict=True)
    )


def _fewer_pages(was: System, now: System) -> bool:
    """A page whose rule is gone falls to the next rule that matches, which must give no more."""
    gone = [rule for rule in was.url_rules if rule not in now.url_rules]
    plain = was.home == now.home and all(rule.only is None for rule in gone)
    return not now.url_rules or (plain and _only_removed(was.url_rules, now.url_rules))


def _stands_alone(key: str, policy: Policy) -> bool:
    """Whether no other system would be left with this one's addresses, free of its rules and claims."""
    ours = policy.origins_named_by(key)
    theirs = {origin for other in policy.systems if other != key for origin in policy.origins_named_by(other)}
    return not urls.overlap(ours, theirs)
