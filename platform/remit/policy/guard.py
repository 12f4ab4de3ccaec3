"""Judges a request before it leaves, by the system that it goes to. The strictest answer wins."""

from collections import defaultdict
from collections.abc import Set
from dataclasses import dataclass, field
from typing import NamedTuple

from remit.language import Reason
from remit.policy import urls
from remit.policy.assembly import Assembly
from remit.policy.claims import claims_of
from remit.policy.compiled import Policy
from remit.policy.fields import Fields, Unreadable
from remit.policy.patterns import Pattern, Reading, path_fits
from remit.policy.request import Request
from remit.policy.verdict import Verdict

_SAFE_METHODS = {"GET", "OPTIONS"}
_READ = Reason("It only reads.")


class Claim(NamedTuple):
    controller: str
    system: str
    pattern: Pattern


@dataclass
class OriginRules:
    """Everything that the configuration says about one origin."""

    owners: set[str] = field(default_factory=set)
    readers: set[str] = field(default_factory=set)  # systems that list it as an extra origin
    reads: list[tuple[str, Pattern]] = field(default_factory=list)
    claims: list[Claim] = field(default_factory=list)


class Guard:
    def __init__(self, policy: Policy) -> None:
        self._policy = policy
        self._rules: dict[str, OriginRules] = {}
        self._systems: dict[str, set[str]] = defaultdict(set)
        for key, system in policy.systems.items():
            for origin in policy.origins_named_by(key) if system.url_rules else ():
                self._systems[origin].add(key)

    def judge(
        self,
        request: Request,
        on_screen: Assembly,
        caller: str | None = None,
        *,
        stopped: frozenset[str] = frozenset(),
        placed: str | None = None,
    ) -> Verdict:
        """`caller` is the controller that is running, which has passed the gate and any approval.

        `stopped` are the controllers under a kill switch. `placed` is the system that the person has said this
        address belongs to, which counts only where no rule does.
        """
        address = urls.parse(request.url)
        if address is None:
            return Verdict("deny", Reason("This is not a web address."))
        rules = self._rules_for(address.origin)
        if request.url.lower().startswith("ws"):
            return self._judge_socket(address, rules, on_screen.roles)
        try:
            reading = Reading(address, Fields(request, address.query))
        except Unreadable:
            return Verdict("deny", Reason("The request's body cannot be read."), writes=True)
        placed = placed or (on_screen.system if caller and self._is_below_base_url(address, on_screen) else None)
        hearing = _Hearing(self._policy, rules, reading, on_screen, caller, stopped)
        paths = (None, *sorted(reading.tidy_paths))
        receivers = dict.fromkeys(self._policy.router.receivers(address, on_screen.roles, path) for path in paths)
        return max((hearing.verdict(each or ({placed} if placed else set())) for each in receivers), key=_strictness)

    def _is_below_base_url(self, address: urls.Address, on_screen: Assembly) -> bool:
        """A system's API may have an address of its own, where there are no pages for a rule to cover."""
        base = urls.parse(self._policy.systems[on_screen.system].base_url or "") if on_screen.system else None
        if base is None:
            return False
        return (address.origin, address.segments[: len(base.segments)]) == (base.origin, base.segments)

    def _judge_socket(self, address: urls.Address, rules: OriginRules, roles: frozenset[str]) -> Verdict:
        for key in sorted(rules.owners | rules.readers):
            declared = self._policy.systems[key].websockets
            if self._policy.may_use(key, roles) and any(path_fits(glob, address.path) for glob in declared):
                return Verdict("allow", Reason("{system} declares this WebSocket.", system=key), key)
        return Verdict("deny", Reason("No system that this person may use declares this WebSocket."))

    def _rules_for(self, origin: str) -> OriginRules:
        if origin in self._rules:
            return self._rules[origin]
        names = set(urls.origin_patterns(origin))
        rules = OriginRules()
        for key in sorted({key for name in names for key in self._systems.get(name, ())}):
            self._gather(rules, key, names)
        return self._rules.setdefault(origin, rules) if rules != OriginRules() else rules

    def _gather(self, rules: OriginRules, key: str, names: set[str]) -> None:
        system = self._policy.systems[key]
        own = not names.isdisjoint(self._policy.origins_of(key))
        if own:
            rules.owners.add(key)
        if not names.isdisjoint(system.extra_origins):
            rules.readers.add(key)
        rules.reads += [(key, Pattern(read)) for read in system.reads if (read.origin in names if read.origin else own)]
        for name in self._policy.controllers_around(key):
            for claim in claims_of(self._policy.controllers[name], system):
                if claim.origin in names if claim.origin else own:
                    rules.claims.append(Claim(name, key, Pattern(claim)))


@dataclass
class _Hearing:
    """The five rules, applied to one request."""

    policy: Policy
    rules: OriginRules
    request: Reading
    on_screen: Assembly
    caller: str | None
    stopped: frozenset[str]

    def verdict(self, receivers: Set[str]) -> Verdict:
        usable = {key for key in receivers if self._may_use(key)}
        if receivers and not usable:
            system = min(receivers)
            return Verdict("deny", Reason("None of this person's roles may use {system}.", system=system), system)
        claims = self._resembled_claims(usable)
        claimed = [self._judge_claim(claim) for claim in claims]
        by_method = [self._judge_method(method, usable, claims) for method in sorted(self.request.methods)]
        verdict = max(
            claimed + by_method, key=lambda v: (*_strictness(v), bool(self.caller) and v.controller == self.caller)
        )
        if len({v.approver_role for v in claimed if v.approver_role}) > 1:
            return verdict._replace(decision="deny", reason=Reason("It would need approval from two roles at once."))
        return verdict._replace(writes=any(v.writes for v in claimed + by_method))

    def _may_use(self, system: str) -> bool:
        return self.policy.may_use(system, self.on_screen.roles)

    def _resembled_claims(self, usable: set[str]) -> list[Claim]:
        """One for each controller. A controller of several systems on this origin is judged in the likeliest."""
        found = [claim for claim in self.rules.claims if claim.pattern.resembles(self.request)]
        system_of: dict[str, str] = {}
        for claim in sorted(found, key=lambda claim: (claim.system in usable, claim.system == self.on_screen.system)):
            system_of[claim.controller] = claim.system
        return [claim for claim in found if claim.system == system_of[claim.controller]]

    def _judge_claim(self, claim: Claim) -> Verdict:
        key, controller = claim.controller, self.policy.controllers[claim.controller]
        held = self.policy.assembly_of(claim.system, self.on_screen.roles)
        verdict = Verdict("allow", Reason("{key} claims it.", key=key), claim.system, key, writes=controller.writes)
        if key not in held.controllers:
            return verdict._replace(decision="deny", reason=held.why_withheld(key))
        if key in self.stopped:
            return verdict._replace(decision="deny", reason=Reason("An approver has stopped {key}.", key=key))
        if controller.writes and self.on_screen.system != claim.system:
            return verdict._replace(decision="deny", reason=_not_on_screen(claim.system))
        if controller.writes and key not in self.on_screen.controllers:
            return verdict._replace(decision="deny", reason=self.on_screen.why_withheld(key))
        if key == self.caller:
            return verdict
        if controller.preconditions:
            reason = Reason("{key} has preconditions, so only the controller itself may send this.", key=key)
            return verdict._replace(decision="deny", reason=reason)
        if controller.needs_approval:
            reason = Reason("{key} needs a person's approval.", key=key)
            return verdict._replace(decision="ask", reason=reason, approver_role=controller.approver_role)
        return verdict

    def _judge_method(self, method: str, usable: set[str], claims: list[Claim]) -> Verdict:
        for key, system, pattern in claims:
            if system in self.rules.owners | usable and pattern.fits(self.request, method):
                return Verdict("allow", Reason("{key} claims it.", key=key), system, key)
        for system, pattern in self.rules.reads:
            if self._may_use(system) and (not usable or system in usable) and pattern.fits(self.request, method):
                return Verdict("allow", _READ, system)
        if not usable:
            return self._judge_outside(method)
        system = self.on_screen.system if self.on_screen.system in usable else min(usable)
        assert system is not None
        if method in _SAFE_METHODS:
            return Verdict("allow", _READ, system)
        if system != self.on_screen.system:
            return Verdict("deny", _not_on_screen(system), system, writes=True, unclaimed=True)
        reason = Reason("No controller of {system} claims this write.", system=system)
        return Verdict(self.policy.systems[system].other_writes, reason, system, writes=True, unclaimed=True)

    def _judge_outside(self, method: str) -> Verdict:
        """For an address that no URL rule covers."""
        writes = method not in _SAFE_METHODS
        if not any(map(self._may_use, self.rules.readers)):
            return Verdict("deny", Reason("This address belongs to no system."), writes=writes, unclaimed=True)
        if writes:
            return Verdict("deny", Reason("An extra origin may only be read."), writes=True, unclaimed=True)
        return Verdict("allow", _READ)


def _not_on_screen(system: str) -> Reason:
    return Reason("It writes to {system}, which is not on screen.", system=system)


def _strictness(verdict: Verdict) -> tuple[int, bool, bool]:
    return ("allow", "ask", "deny").index(verdict.decision), verdict.approver_role is not None, verdict.writes
