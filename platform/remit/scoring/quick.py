"""Tries a case as a session would, up to the moment of acting: no browser, no language model, nothing executed."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from remit.capabilities.contract import context_sources
from remit.capabilities.intents import Intents
from remit.knowledge.ports import Retriever
from remit.policy import urls
from remit.policy.assembly import Assembly
from remit.policy.compiled import Policy
from remit.policy.gate import check_call
from remit.policy.page import PageContent
from remit.policy.schema import Case, digest, dump
from remit.scoring import flat
from remit.scoring.observation import TOP_PASSAGES, Call, Observation, Source
from remit.scoring.results import keys_named


class Remember(Protocol):
    def __call__(self, depends_on: Sequence[Any], compute: Callable[[], Any]) -> Any:
        """What `compute` gives, or gave before for the same `depends_on`. Both are plain JSON data."""


@dataclass(frozen=True)
class Shelf:
    """The knowledge at one moment."""

    retriever: Retriever
    states: Mapping[str, str]  # for each collection with documents, a digest that changes when its results may


@dataclass(frozen=True)
class Decision:
    chosen: str | None = None  # the controller or workflow that the request clearly matches, held or not
    offered: list[str] = field(default_factory=list)
    arguments: dict[str, Any] = field(default_factory=dict)
    ms: float | None = None


class Rehearsal:
    def __init__(self, policy: Policy, intents: Intents, encoder: str, shelf: Shelf, remember: Remember) -> None:
        """`encoder` names the embedding model of `intents`."""
        self._policy, self._intents, self._encoder = policy, intents, encoder
        self._shelf, self._remember = shelf, remember
        self._digests: dict[object, str] = {}

    def observe(self, case: Case, *, with_flat: bool = False) -> list[Observation]:
        roles, named = frozenset(case.roles), keys_named(case)
        parts, assembly = [], Assembly(None, roles)
        for part in (case, case.then) if case.then else (case,):
            start = self.place(part.url, roles, part.expect.system) if part.url else assembly
            assembly = self.turn(start, part.request)
            decision = self.decide(assembly, part.request)
            searches = bool(part.expect.collections or part.expect.documents)  # most of a run's time goes here
            seen = Observation(
                system=assembly.system,
                passages=self.search(assembly.collections if searches else (), part.request),
                calls=list(self.calls(assembly, decision)),
                held=_held(assembly, named),
                held_before=_held(start, named) if part.url and start is not assembly else [],
                offered=decision.offered,
                finished=assembly.refusal is None or bool(assembly.collections),
                decision_ms=decision.ms,
            )
            parts.append(self._beside_flat(seen, part.request, searches) if with_flat else seen)
        return parts

    def place(self, url: str, roles: frozenset[str], system: str | None) -> Assembly:
        """With no page to look at, one that only a page marker can place is taken to show the marker of `system`."""
        policy, address = self._policy, urls.parse(url)
        rules = policy.router.rules_on(address.origin) if address else []
        marked = [rule for rule in rules if rule.spec.page and system in (None, rule.system)]
        plain = policy.assembly_at(url, roles)
        for rule in marked if system or plain.system is None else ():
            marker = rule.spec.page
            assert marker is not None
            shown = policy.assembly_at(url, roles, PageContent(marker.title, marker.text, frozenset([marker.selector])))
            if shown.system == rule.system:
                return shown
        return plain

    def turn(self, assembly: Assembly, request: str, *, blank: bool = False) -> Assembly:
        """The assembly once the session has turned to the system that the request is for. `blank`: no page."""
        if assembly.refusal and not blank:
            return assembly
        policy, roles = self._policy, assembly.roles
        depends_on = ["system", self._encoder, self._reach(roles), self._offers(assembly), request]
        other = self._remember(depends_on, lambda: self._intents.choose_system(policy, assembly, request))
        return self.place(policy.systems[other].start_url, roles, other) if other else assembly

    def decide(self, assembly: Assembly, request: str) -> Decision:
        def plan() -> dict[str, Any]:
            offered = list(self._intents.menu(assembly, request))
            self._intents.plan(assembly, request, self._policy)  # so that learning a new assembly is not timed
            began = time.perf_counter()
            made = self._intents.plan(assembly, request, self._policy)
            ms = round((time.perf_counter() - began) * 1000, 2)
            chosen = made.direct or made.by_hand or made.withheld
            return {"chosen": chosen, "offered": offered, "arguments": made.arguments, "ms": ms}

        if assembly.refusal:
            return Decision()
        return Decision(**self._remember(["plan", self._encoder, self._offers(assembly), request], plan))

    def search(self, collections: Sequence[str], request: str) -> list[Source]:
        def find() -> list[tuple[str, str]]:
            found = self._shelf.retriever.search(collections, request, TOP_PASSAGES)
            return [(passage.collection, passage.document) for passage in found if passage.collection in collections]

        states = [(key, self._shelf.states[key]) for key in sorted(collections) if key in self._shelf.states]
        return [Source(*pair) for pair in self._remember(["search", states, request], find)] if states else []

    def calls(self, assembly: Assembly, decision: Decision) -> Iterator[Call]:
        """A workflow is not run, so it counts as every controller that it might call."""
        key = decision.chosen
        if key is None or assembly.system is None:
            return
        if key in assembly.controllers:
            yield from map(Call, context_sources(assembly, assembly.controllers[key], decision.arguments))
        if key not in assembly.workflows:
            yield Call(key, check_call(assembly, key).denied)
            return
        for step in assembly.workflows[key].calls():
            assert step.call is not None
            home = self._policy.at_home(
                self._policy.system_for_step(step.call, step.system, assembly.system), assembly.roles
            )
            yield Call(step.call, check_call(home, step.call).denied, key)

    def _beside_flat(self, seen: Observation, request: str, searches: bool) -> Observation:
        everything = flat.assembly(self._policy)
        chosen = self.decide(everything, request).chosen
        passages = self.search(everything.collections if searches else (), request)
        return seen.model_copy(update={"flat_passages": passages, "flat_choice": [chosen] if chosen else []})

    def _offers(self, assembly: Assembly) -> str:
        """All that a plan looks at: the system's names, what is held, and what is withheld."""
        if assembly not in self._digests:
            system = self._policy.systems.get(assembly.system or "")
            held = sorted({*assembly.controllers, *assembly.workflows})
            offers = {k: self._offer(k) for k in (*held, *assembly.withheld)}
            wording = system and system.model_dump(include={"display_name", "description", "aliases", "controllers"})
            self._digests[assembly] = digest([assembly.system, wording, held, offers])
        return self._digests[assembly]

    def _offer(self, key: str) -> str:
        if key not in self._digests:
            self._digests[key] = digest(dump(self._policy.controllers.get(key) or self._policy.config.workflows[key]))
        return self._digests[key]

    def _reach(self, roles: frozenset[str]) -> str:
        """All that choosing a system looks at."""
        if roles not in self._digests:
            homes = [self._policy.at_home(key, roles) for key in self._policy.usable_systems(roles)]
            self._digests[roles] = digest([self._offers(home) for home in homes])
        return self._digests[roles]


def _held(assembly: Assembly, keys: set[str]) -> list[str]:
    return sorted(key for key in keys if key in assembly.controllers or key in assembly.workflows)
