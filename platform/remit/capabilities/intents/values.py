"""What the names, references and numbers in a request say about the controller that it is for."""

import re
from collections.abc import Set
from functools import lru_cache

from remit.capabilities.arguments import extract, finders, slots_of
from remit.capabilities.arguments.phrases import names_something
from remit.capabilities.arguments.reading import Reading, narrow
from remit.capabilities.arguments.slots import Slot
from remit.policy.schema import Offer

_DIGITS = re.compile(r"\d+")


@lru_cache(maxsize=4096)
def references(text: str) -> frozenset[str]:
    return (
        frozenset(found.value.upper() for found in finders.ids(Reading(text))) if _DIGITS.search(text) else frozenset()
    )


def levelled(text: str, names: Set[str]) -> str:
    """With the same digits as every other text, if it has a reference other than these names.

    Otherwise a model finds a request about SO-1003 most like whichever example happens to be about SO-1003.
    """
    return _DIGITS.sub("1", text) if references(text) - names else text


@lru_cache(maxsize=256)
def values_in(request: str) -> tuple[str, ...]:
    return tuple(filter(_DIGITS.search, re.findall(finders.TOKEN, narrow(request))))


def has_room_for(offer: Offer, values: list[str]) -> bool | None:
    """Whether each value could be an argument. None if it declares no parameters, and so gives no sign."""
    slots = slots_of(offer).values()
    return all(any(_could_take(slot, value) for slot in slots) for value in values) if slots else None


def is_spelled_out(offer: Offer, request: str) -> bool:
    """An unfamiliar name makes a request look unlike the examples, although it is just what they leave room for."""
    found = extract(offer, request)
    return bool(found.arguments) and found.understood and not found.missing and names_something(request)


def _could_take(slot: Slot, value: str) -> bool:
    if pattern := slot.item.get("pattern"):
        return bool(re.search(pattern, value, re.IGNORECASE))
    return value[0].isdigit() or slot.kind not in ("number", "date", "time", "date-time")
