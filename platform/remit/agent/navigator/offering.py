"""All that one assembly puts before a model: actions, controllers, permissions, other systems and passages."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self

from remit.agent.deciding import Turn
from remit.agent.navigator import guidance
from remit.agent.navigator.actions import ACTIONS, Action, name_for
from remit.agent.navigator.results import clip
from remit.agent.navigator.signatures import outline, signature
from remit.capabilities.intents.wording import groups_for
from remit.knowledge.ports import Passage
from remit.policy.assembly import Assembly
from remit.policy.schema import BROWSER_CORE, Controller, Offer

MOST_CONTROLLERS = 24
MOST_PASSAGES = 10
MOST_LISTED = 10  # permissions, and other systems
_CITATION = re.compile(r"[\[【]S(\d{1,4})[\]】]")


@dataclass
class Offering:
    turn: Turn
    assembly: Assembly
    groups: frozenset[str]  # of browser_core. Any of them may be used
    wanted: set[str]  # those that the task seems to need, which are the ones described
    menu: dict[str, Offer] = field(default_factory=dict)
    by_hand: dict[str, str] = field(default_factory=dict)
    systems: dict[str, str] = field(default_factory=dict)
    passages: list[Passage] = field(default_factory=list)  # a passage's label is its place here, counted from 1
    shown: list[Passage] = field(default_factory=list)

    @classmethod
    async def of(cls, turn: Turn, assembly: Assembly) -> Self:
        offering = cls(turn, assembly, turn.groups(assembly), {*groups_for(turn.task)})
        await offering.find_tools(turn.task)
        await offering.search(turn.task)
        return offering

    async def find_tools(self, query: str) -> list[str]:
        """Widens the menu inside the assembly, and returns the keys that are new."""
        found = await self.turn.menu(self.assembly, query)
        new = [key for key in found if key not in self.menu]
        kept = [(key, offer) for key, offer in self.menu.items() if key not in found]
        self.menu = dict([*kept, *found.items()][-max(MOST_CONTROLLERS, len(found)) :])
        self.by_hand = _closest(self._permissions(), query)
        self.systems = _closest(self.other_systems(), query)
        return new

    async def search(self, query: str) -> list[int]:
        """Adds passages to the prompt, and returns their numbers."""
        found = await self.turn.passages(self.assembly, query)
        known = {(each.document, each.text): each for each in self.passages}
        found = [known.get((each.document, each.text), each) for each in found]
        self.passages += [each for each in found if each not in self.passages]
        self.shown = [*(each for each in self.shown if each not in found), *found][-MOST_PASSAGES:]
        return [self.passages.index(each) + 1 for each in found]

    def other_systems(self) -> dict[str, str]:
        policy = self.turn.policy
        systems = {key: policy.systems[key] for key in policy.usable_systems(self.assembly.roles)}
        return {
            key: " ".join(filter(None, [system.display_name, *system.aliases, system.start_url]))
            for key, system in systems.items()
            if key != self.assembly.system
        }

    def instructions(self) -> str:
        """From the most stable part to the least."""
        actions = {f"{name} {signature(each.parameters)}": each.description for name, each in self._actions().items()}
        offers = {f"{name_for(key)} {signature(each.parameters)}": _about(each) for key, each in self.menu.items()}
        sections = [
            guidance.GENERAL,
            guidance.PAGE if self.groups else "",
            _section("Actions", actions),
            self._whereabouts(),
            _section("Other systems that this person may use", self.systems),
            _section("Controllers (call one as an action; find_tools may give more)", offers),
            _section("Permissions (not actions: the person may do these by hand, in the page)", self.by_hand),
        ]
        return "\n\n".join(filter(None, sections))

    def knowledge(self) -> str:
        lines = [
            f"[S{self.passages.index(each) + 1}] {' / '.join(filter(None, [each.document, each.place]))}\n{each.text}"
            for each in self.shown
        ]
        return "<passages>\n" + "\n\n".join(lines) + "\n</passages>" if lines else ""

    def schema(self) -> dict[str, Any]:
        parameters = {name_for(key): offer.parameters for key, offer in self.menu.items()}
        parameters |= {name: action.parameters for name, action in self._actions().items()}
        choices = [
            {"type": "object", "properties": {name: outline(schema) | {"type": "object"}}, "required": [name]}
            for name, schema in parameters.items()
        ]
        # Without a limit, a weak model lists actions until it is cut off.
        actions = {"type": "array", "minItems": 1, "maxItems": 5, "items": {"anyOf": choices}}
        properties = {"memory": {"type": "string"}, "action": actions}
        return {"type": "object", "properties": properties, "required": ["memory", "action"]}

    def cite(self, text: str) -> tuple[str, tuple[Passage, ...]]:
        """The text with its citations counted from 1, and their passages. A label that was made up is dropped."""
        labels = dict.fromkeys(int(label) for label in _CITATION.findall(text))
        cited = [label for label in labels if 1 <= label <= len(self.passages)]
        marks = {label: f"[{number}]" for number, label in enumerate(cited, 1)}
        text = _CITATION.sub(lambda found: marks.get(int(found[1]), ""), text)
        return text, tuple(self.passages[label - 1] for label in cited)

    def _actions(self) -> dict[str, Action]:
        useless = {"search_knowledge": not self.assembly.collections, "switch_system": not self.systems}
        granted = {None, *(self.groups & self.wanted)}
        return {name: action for name, action in ACTIONS.items() if action.group in granted and not useless.get(name)}

    def _permissions(self) -> dict[str, str]:
        held = self.assembly.controllers.items() if self.groups else ()
        return {key: _about(each) for key, each in held if key != BROWSER_CORE and each.implementation is None}

    def _whereabouts(self) -> str:
        key = self.assembly.system
        if key is None or self.assembly.refusal:
            return "This page is in no system that the person may use, so you can neither see nor operate it."
        system = self.turn.policy.systems[key]
        unseen = "" if self.groups else " You can neither see nor operate its pages here."
        return f"Current system: {key} {system.display_name} {system.start_url}{unseen}"


def _about(offer: Offer) -> str:
    writes = isinstance(offer, Controller) and offer.writes
    return clip(" ".join(offer.description.split()), 1000) + (" [changes data]" if writes else "")


def _section(title: str, lines: Mapping[str, str]) -> str:
    return "\n".join([title, *(f"- {name} {about}".rstrip() for name, about in lines.items())]) if lines else ""


def _closest(lines: dict[str, str], query: str) -> dict[str, str]:
    """A list that does not grow with the configuration: those that share most letter pairs with the query."""
    if len(lines) <= MOST_LISTED:
        return lines
    wanted = _pairs(query)
    ranked = sorted(lines, key=lambda key: -len(wanted & _pairs(f"{key} {lines[key].partition('://')[0]}")))
    return {key: lines[key] for key in ranked[:MOST_LISTED]}


def _pairs(text: str) -> set[str]:
    text = f" {text.casefold()} "
    return {text[start : start + 2] for start in range(len(text) - 1)}
