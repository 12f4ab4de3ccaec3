"""Fills arguments from a request by rules: patterns, then the form of values, then what is left over."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from remit.capabilities.arguments import finders
from remit.capabilities.arguments.phrases import split, subjects, wording_of
from remit.capabilities.arguments.reading import TAKEN, Found, Reading, whole
from remit.capabilities.arguments.slots import Slot
from remit.capabilities.glossary import gloss
from remit.capabilities.parameters import properties, required
from remit.capabilities.templates import placeholders
from remit.policy.schema import Controller, Offer

FEW = 3  # with up to this many parameters, even an optional one is expected to be in the request
_LEAD_IN = re.compile(rf"(?:,|\b(?:about|for|that)\b)\s*([^{TAKEN}]+?)[\s。]*$", re.IGNORECASE)
_YES = {"true", "yes", "y", "是", "是的", "对", "要"}
_NO = {"false", "no", "n", "否", "不是", "不", "不要"}


@dataclass(frozen=True)
class Extraction:
    arguments: dict[str, Any]
    missing: list[str]
    understood: bool  # every word is a value, or else the controller's own wording
    unread: bool  # some word is neither, and a parameter is free to take it


def slots_of(offer: Offer) -> dict[str, Slot]:
    path = offer.http.path if isinstance(offer, Controller) and offer.http else ""
    needed = [*required(offer), *(name for name in placeholders(path) if name in properties(offer))]
    schemas: dict[str, dict[str, Any]] = properties(offer) | {
        name: {} for name in needed if name not in properties(offer)
    }
    return {name: Slot(name, schema, name in needed) for name, schema in schemas.items()}


def extract(
    offer: Offer, request: str, match: Any = None, system_names: Sequence[str] = (), today: date | None = None
) -> Extraction:
    """`match` is that of one of the offer's patterns, whose named groups come first."""
    filling = _Filling(offer, Reading(request), system_names, today or date.today())
    for name, text in match.groupdict().items() if match else ():
        if text and name in filling.slots:
            span = match.span(match.re.groupindex[name])
            filling.arguments[name] = filling.reading.take(Found(read_reply(filling.slots[name], text, today), *span))
    return filling.finish()


def read_reply(slot: Slot, text: str, today: date | None = None) -> Any:
    """The value in text that is all about one parameter. What cannot be read is left for the contract to refuse."""
    text = text.strip()
    if slot.kind == "boolean":
        return True if text.lower() in _YES else False if text.lower() in _NO else text
    if slot.kind in ("object", "array"):
        try:
            return json.loads(text)
        except ValueError:
            return text
    reading = Reading(text + "个" if slot.kind == "number" else text)
    found = finders.by_form(slot, reading, today or date.today()) or (finders.ids(reading) if slot.kind == "id" else [])
    return slot.typed(found[0].value if found else text)


class _Filling:
    def __init__(self, offer: Offer, reading: Reading, system_names: Sequence[str], today: date) -> None:
        self.slots, self.reading, self._today = slots_of(offer), reading, today
        self.arguments: dict[str, Any] = {}
        titles = [slot.schema.get("title", slot.phrase) for slot in self.slots.values()]
        own = (offer.description, *titles)
        self._wording = wording_of((*own, *map(gloss, own), *system_names), tuple(offer.examples))

    def finish(self) -> Extraction:
        for slot in self._open():
            self._assigned(slot)
        self._quoted()
        for slot in self._open("prose"):
            self._introduced(slot)
        for kinds in (("email", "date-time", "date", "time"), ("id", "name"), ("choice", "boolean")):
            for slot in self._open(*kinds):
                self._pick(slot, finders.by_form(slot, self.reading, self._today), sure=True)
        for slot in self._open("id"):
            if "pattern" not in slot.item:
                self._pick(slot, finders.ids(self.reading))
        self._numbers()
        self._leftover()
        self._topic()
        missing = [slot.name for slot in self._open() if slot.required and "default" not in slot.schema]
        understood = not subjects(self.reading.text, self._wording[1])
        unread = not understood and any(not slot.pages for slot in self._open())
        return Extraction(self.arguments, missing, understood, unread)

    def _open(self, *kinds: str) -> list[Slot]:
        """The parameters that are still empty, the required ones first."""
        empty = [slot for name, slot in self.slots.items() if name not in self.arguments]
        return sorted((slot for slot in empty if slot.kind in kinds or not kinds), key=lambda slot: not slot.required)

    def _expected(self, slot: Slot) -> bool:
        return slot.required or (len(self.slots) <= FEW and (len(self.slots) == 1 or not slot.pages))

    def _fill(self, slot: Slot, found: Found) -> None:
        self.arguments[slot.name] = slot.typed(self.reading.take(found))

    def _pick(self, slot: Slot, choices: list[Found], sure: bool = False) -> None:
        """The choice beside the parameter's name, or else the first that is not beside another's."""
        rivals = [other for other in self._open(slot.kind) if other is not slot]
        free = [at for at in choices if not any(self.reading.introduced([at], other.cues) for other in rivals)]
        first = free[0] if free and (sure or self._expected(slot)) else None
        found = self.reading.beside(choices, slot.cues) or first
        if found and "many" in slot.item and slot.kind != "number":
            self.arguments[slot.name] = list(dict.fromkeys(self.reading.take(at) for at in free or [found]))
        elif found:
            self._fill(slot, found)

    def _assigned(self, slot: Slot) -> None:
        """name=value, which works for any parameter."""
        for found in self.reading.find(rf"{whole(slot.name)}\s*=\s*(?:{finders.QUOTED}|([^\s,;]+))"):
            self.arguments[slot.name] = read_reply(slot, self.reading.take(found), self._today)

    def _quoted(self) -> None:
        for slot in [*self._open("prose"), *self._open("name")]:
            self._pick(slot, list(self.reading.find(finders.QUOTED)))

    def _introduced(self, slot: Slot) -> None:
        """Free text runs from the word that introduces it to the end, or to the word that introduces the next."""
        others = [whole(cue) for other in self._open() if other is not slot for cue in other.cues]
        rest = rf"([^{TAKEN}]+?)(?=[,;]\s*(?:{'|'.join(others) or '$'})|[\s。]*(?:{TAKEN}|$))"
        marked = [rf"{whole(cue)}\s*(?:[:是为]|is\b)[\s:]*{rest}" for cue in slot.cues]
        bare = [rf"{whole(cue)}\s*{rest}" for cue in slot.cues if cue in ("因为", "because", "saying", "titled")]
        after_comma = [rf"[,;]\s*{whole(cue)}\s*{rest}" for cue in slot.cues]
        after_colon = [rf"(?<!\d):\s*{rest}|:\s+{rest}"] if self._expected(slot) else []
        for pattern in (*marked, *bare, *after_comma, *after_colon):
            for found in self.reading.find(pattern):
                return self._fill(slot, found)
        return None

    def _topic(self) -> None:
        """The last value needed, if it is free text, may follow a comma or "about" with no name of its own."""
        wanting = [slot for slot in self._open() if slot.required]
        if len(wanting) != 1 or wanting[0].kind != "prose":
            return
        wording, text = self._wording[1], self.reading.text
        named = next((word.end for word in split(text) if word.stem in wording and not word.filler), len(text))
        lead = _LEAD_IN.search(text, named)
        if lead and subjects(lead[1], wording):
            self._fill(wanting[0], Found(self.reading.original[slice(*lead.span(1))], *lead.span()))

    def _numbers(self) -> None:
        """Days and times are no amounts. Numbers beside a name go first, and the rest in order."""
        if not (wanting := [slot for slot in self._open("number", "id") if "pattern" not in slot.item]):
            return
        for found in finders.moments(self.reading, self._today):
            self.reading.take(found)
        amounts = [slot for slot in wanting if slot.kind == "number" and not slot.pages]
        if sum(not slot.refers for slot in amounts) == 1:
            for found in finders.former_amounts(self.reading):
                self.reading.take(found)
        for slot in wanting:
            if beside := self.reading.beside(self._figures(slot), slot.cues):
                self._fill(slot, beside)
        for slot in wanting:
            if slot.name not in self.arguments:
                self._pick(slot, self._figures(slot), sure=amounts == [slot] and len(self.slots) <= 2 * FEW)

    def _figures(self, slot: Slot) -> list[Found]:
        return (
            finders.plain_ids(self.reading) if slot.kind == "id" else finders.by_form(slot, self.reading, self._today)
        )

    def _leftover(self) -> None:
        """Only one parameter can have what is left, or it would be a toss-up."""
        names = [slot for slot in self._open("name") if "pattern" not in slot.item]
        references = [slot for slot in self._open("id") if slot.required and "pattern" not in slot.item]
        for slot in [*references, *(names if len(names) > 1 else ())]:
            if beside := self.reading.beside(subjects(self.reading.text, self._wording[1]), slot.cues):
                self._fill(slot, beside)
        names = [slot for slot in names if slot.name not in self.arguments and self._expected(slot)]
        if len(wanting := [slot for slot in names if slot.required] or names) != 1:
            return
        slot = wanting[0]
        known = [at for example in slot.examples for at in self.reading.find(whole(example))]
        choices = finders.ids(self.reading) or subjects(self.reading.text, self._wording[1]) or known
        if not choices and slot.required:
            choices = subjects(self.reading.text, self._wording[0])
        if choices and (slot.required or len(self.slots) == 1 or slot.searches or choices == known):
            self._fill(slot, choices[0])
