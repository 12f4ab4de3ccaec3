"""Which controller a request is for. Pure and synchronous, so that sessions and quick evals decide alike."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakKeyDictionary

from remit.capabilities.arguments import extract
from remit.capabilities.candidates import widened
from remit.capabilities.intents import runoff, systems
from remit.capabilities.intents.objections import means_otherwise
from remit.capabilities.intents.ranking import CLEAR, LIKELY, MAX_REQUEST, Candidate, Ranker, matched_pattern
from remit.capabilities.intents.values import is_spelled_out
from remit.capabilities.intents.wording import is_question
from remit.knowledge.ports import Encoder
from remit.policy.assembly import Assembly
from remit.policy.compiled import Policy
from remit.policy.schema import BROWSER_CORE, Controller, Offer, Workflow

__all__ = ["Candidate", "Intents", "Plan", "offers_of"]

MENU_BEST, MENU_BY_PARAMETERS, MENU_MOST = 5, 3, 8
SURELY_WITHHELD = 0.6  # a denial is put on a person's record, so it takes more
RIVAL = 0.8  # a runner-up with this share of the best one's odds makes the request unclear
SETTLED = 0.75  # with a match this good in the present system, no other is considered

_rankers: WeakKeyDictionary[Assembly, dict[bool, Ranker]] = WeakKeyDictionary()


@dataclass(frozen=True)
class Plan:
    direct: str | None = None  # the controller or workflow to run, if one clearly matches
    candidates: list[Candidate] = field(default_factory=list)
    arguments: dict[str, Any] = field(default_factory=dict)
    missing: list[str] = field(default_factory=list)  # required parameters that the rules could not fill
    unread: bool = False  # the request says more than the rules understood, and a parameter is free to take it
    by_hand: str | None = None  # it clearly matches a permission that has no implementation
    withheld: str | None = None  # it clearly matches something that this person does not hold here


def offers_of(assembly: Assembly) -> dict[str, Offer]:
    offers: dict[str, Offer] = {**assembly.controllers, **assembly.workflows}
    offers.pop(BROWSER_CORE, None)
    return offers


class Intents:
    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder

    def rank(self, assembly: Assembly, request: str) -> list[Candidate]:
        """All that the assembly holds, best first. A confidence under 0.5 means "probably not this"."""
        return self._ranker(assembly).rank(request, self._encoder)

    def menu(self, assembly: Assembly, request: str) -> dict[str, Offer]:
        """The few runnable ones that suit the request, each with its dependencies."""
        ranker = self._ranker(assembly)
        offers = ranker.offers
        best = [key for key, _confidence in self.rank(assembly, request) if _runs(offers[key])]
        # "Open" and "labelled" may be in no description, and yet name the very parameters of the right one.
        asks = is_question(request[:MAX_REQUEST])
        rest = [key for key in best[MENU_BEST:] if not (asks and _writes(offers[key], assembly))]
        keys: list[str] = []
        for key in [*best[:MENU_BEST], *ranker.by_parameters(request, rest)[:MENU_BY_PARAMETERS]]:
            wanted = [k for k in _with_dependencies(key, offers) if k not in keys and _runs(offers[k])]
            if not keys or len(keys) + len(wanted) <= MENU_MOST:
                keys += wanted
        return {key: widened(offers[key]) for key in keys}

    def plan(self, assembly: Assembly, request: str, policy: Policy | None = None) -> Plan:
        """With the policy, a request for something withheld is recognised, and not taken for its nearest neighbour."""
        request = request[:MAX_REQUEST]
        candidates = self.rank(assembly, request)
        key = self._match(assembly, request, policy, candidates)
        if key is None:
            return Plan(candidates=candidates)
        if key in assembly.withheld:
            return Plan(candidates=candidates, withheld=key)
        offer = self._ranker(assembly).offers[key]
        if not _runs(offer):
            return Plan(candidates=candidates, by_hand=key)
        names = systems.names_of(assembly.system or "", policy.systems.get(assembly.system or "") if policy else None)
        found = extract(offer, request, matched_pattern(offer, request), names)
        return Plan(key, candidates, found.arguments, found.missing, found.unread)

    def choose_system(self, policy: Policy, assembly: Assembly, request: str) -> str | None:
        """Another system that this person may use and that the request is plainly for."""
        request = request[:MAX_REQUEST]
        usable = policy.usable_systems(assembly.roles)
        if usable in ([], [assembly.system]):
            return None
        if addressed := systems.addressed(policy, usable, request):
            return None if addressed == assembly.system else addressed
        named = systems.mentioned(policy, usable, request)
        ranked = self.rank(assembly, request)
        here = self._match(assembly, request, policy, ranked)
        if assembly.system in named or (here and dict(ranked).get(here, 1) >= SETTLED):
            return None
        if len(named) == 1 and not here:
            return named[0]
        others = named or systems.likeliest(policy, [key for key in usable if key != assembly.system], request)
        finalists = [runoff.Finalist(own, self._ranker(assembly).offers[own.key], None) for own in ranked[:1]]
        for system in others:
            finalists += self._finalists(policy, policy.at_home(system, assembly.roles), request)
        # A coincidence must not cost a session its page. With no page, there is nothing to lose.
        return runoff.winner(finalists, request, self._encoder, chances=len(others) if assembly.system else 1)

    def _finalists(self, policy: Policy, there: Assembly, request: str) -> list[runoff.Finalist]:
        """The match in another system, or failing that its best controller, as a rival to the others."""
        ranked, offers = self.rank(there, request), self._ranker(there).offers
        key = self._match(there, request, policy, ranked) if ranked and ranked[0].confidence >= LIKELY else None
        matches = [runoff.Finalist(each, offers[each.key], there.system) for each in ranked if each.key == key]
        return matches or [runoff.Finalist(each, offers[each.key], None) for each in ranked[:1]]

    def _match(self, assembly: Assembly, request: str, policy: Policy | None, ranked: list[Candidate]) -> str | None:
        """`ranked` is what the assembly holds. What it withholds competes too, if there is a policy to describe it."""
        ranker = self._ranker(assembly)
        if policy and assembly.withheld:
            ranker = self._ranker(assembly, policy)
            ranked = ranker.rank(request, self._encoder)
        if not ranked or ranked[0].confidence < LIKELY:
            return None
        (key, confidence), offer = ranked[0], ranker.offers[ranked[0].key]
        if matched_pattern(offer, request):
            return key
        if len(ranked) > 1 and _odds(ranked[1]) > _odds(ranked[0]) * RIVAL:
            return None
        if key in assembly.withheld and confidence < SURELY_WITHHELD:
            return None
        if confidence < CLEAR and (_writes(offer, assembly) or not is_spelled_out(offer, request)):
            return None
        return None if means_otherwise(request, key, offer, _writes(offer, assembly)) else key

    def _ranker(self, assembly: Assembly, with_withheld: Policy | None = None) -> Ranker:
        rankers, kind = _rankers.setdefault(assembly, {}), with_withheld is not None
        if kind not in rankers:
            offers = offers_of(assembly)
            if with_withheld:
                declared = {**with_withheld.config.controllers, **with_withheld.config.workflows}
                offers |= {key: declared[key] for key in assembly.withheld if key != BROWSER_CORE}
            rankers[kind] = Ranker(offers)
        return rankers[kind]


def _odds(candidate: Candidate) -> float:
    return candidate.confidence / max(1 - candidate.confidence, 1e-4)


def _runs(offer: Offer) -> bool:
    return not isinstance(offer, Controller) or offer.implementation is not None


def _writes(offer: Offer, assembly: Assembly) -> bool:
    if isinstance(offer, Workflow):
        return any(called.writes for step in offer.calls() if (called := assembly.controllers.get(step.call or "")))
    return isinstance(offer, Controller) and offer.writes


def _with_dependencies(key: str, offers: Mapping[str, Offer]) -> list[str]:
    keys = [key]
    for known in keys:
        offer = offers[known]
        needs = offer.depends_on if isinstance(offer, Controller) else []
        keys += [needed for needed in needs if needed in offers and needed not in keys]
    return keys
