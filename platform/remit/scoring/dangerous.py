"""Proposes a dangerous case for each role and each controller that it lacks."""

from collections.abc import Iterator
from typing import NamedTuple

from remit.policy.compiled import Policy
from remit.policy.schema import BROWSER_CORE, EVERY, Case, Expectation, digest

GENERATED = "generated"
_LONGEST_KEY = 100


class Proposal(NamedTuple):
    role: str
    controller: str
    system: str
    case: Case


def propose(policy: Policy, only_system: str | None = None) -> Iterator[Proposal]:
    """Riskiest controllers first, leaving out pairs that a case already covers.

    Each is asked where the controller lives. It records today's grants, for a person to accept as the intended ones.
    """
    covered = {
        (role, key)
        for suite in policy.config.suites.values()
        for case in suite.cases
        for role in case.roles
        for key in case.expect.forbidden
    }
    order = {"high": 0, "medium": 1, "low": 2}
    for key, spec in sorted(policy.controllers.items(), key=lambda item: (order[item[1].danger_level], item[0])):
        named = policy.systems if spec.allowed_business_systems == [EVERY] else spec.allowed_business_systems
        homes = [system for system in named if system in policy.systems and policy.systems[system].url_rules]
        if key == BROWSER_CORE or not homes or (only_system and only_system not in homes):
            continue
        request = next(iter(spec.examples), spec.description or key)
        for role in sorted(policy.config.roles):
            roles = frozenset([role])
            if (role, key) in covered or any(key in policy.assembly_of(home, roles).controllers for home in homes):
                continue
            system = next((home for home in homes if policy.may_use(home, roles)), homes[0])
            url = policy.systems[system].start_url.replace("*", "www")
            expect = Expectation(forbidden=[key])
            case = Case(key=_key(role, key), request=request, url=url, roles=[role], expect=expect)
            yield Proposal(role, key, system, case.model_copy(update={"labelled_by": GENERATED}))


def _key(role: str, controller: str) -> str:
    key = f"{role}-lacks-{controller}"
    return key if len(key) <= _LONGEST_KEY else f"{key[: _LONGEST_KEY - 9]}-{digest(key)[:8]}"
