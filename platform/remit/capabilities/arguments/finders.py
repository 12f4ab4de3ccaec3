"""Finds the values in a request that could fill one parameter, by their form."""

import re
from datetime import date

from remit.capabilities.arguments import calendar
from remit.capabilities.arguments.numbers import numbers
from remit.capabilities.arguments.reading import Found, Reading, whole
from remit.capabilities.arguments.slots import Slot

_EDGE = "(?![A-Za-z0-9_]|-[A-Za-z0-9])"
_START = "(?<![A-Za-z0-9_-])"
_ID = rf"{_START}[A-Za-z]+(?:[-_][A-Za-z]+)*[-_]?\d[A-Za-z0-9]*(?:[-_][A-Za-z0-9]+)*"
_EMAIL = r"[A-Za-z0-9._%+-]{1,64}@[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)+"
TOKEN = r"[A-Za-z0-9]+(?:[-_./:@][A-Za-z0-9]+)*"
_FROM = re.compile(r"(?:\bfrom|[从由])\s*[$¥€£]?\s*$", re.IGNORECASE)
_TO = re.compile(
    r"\s*(?:[a-z]+ ){0,2}to\s*[$¥€£]?\d|\s*\w?\s*(?:改|调整?|降低?|涨|提高|增加|减少|变)[成为到至]", re.IGNORECASE
)
QUOTED = r"\"([^\"]+)\"|“([^”]+)”|「([^」]+)」|《([^》]+)》|‘([^’]+)’|(?<!\w)'([^']+)'(?!\w)"


def by_form(slot: Slot, reading: Reading, today: date) -> list[Found]:
    match slot.kind:
        case "choice":
            return _choices(slot, reading)
        case "number":
            return [found for found in numbers(reading.text) if slot.type == "number" or isinstance(found.value, int)]
        case "date":
            return calendar.days(reading.text, today)
        case "time":
            return calendar.times(reading.text, reading.original)
        case "date-time":
            days, times = calendar.days(reading.text, today), calendar.times(reading.text, reading.original)
            return [at._replace(value=f"{days[0].value}T{at.value}:00") for at in times if days]
        case "email":
            return list(reading.find(_EMAIL))
        case "boolean":
            return [found._replace(value=not _denied(reading, found)) for found in reading.find(whole(slot.phrase))]
        case "id" | "name":
            return _shaped(slot, reading)
    return []


def ids(reading: Reading) -> list[Found]:
    """Whatever looks like a reference: SO-1001, A101."""
    return list(reading.find(_ID))


def moments(reading: Reading, today: date) -> list[Found]:
    return [*calendar.days(reading.text, today), *calendar.times(reading.text, reading.original)]


def plain_ids(reading: Reading) -> list[Found]:
    """References that start with a digit: 1001, 2024-0912-01, 12AB34."""
    return list(reading.find(rf"{_START}(?<!\d[.,])\d+(?:-\d+|[A-Za-z]+\d+)*(?![.,]\d){_EDGE}"))


def former_amounts(reading: Reading) -> list[Found]:
    """The 100 of "from 100 to 80"."""
    return [
        found
        for found in numbers(reading.text)
        if _FROM.search(reading.text, 0, found.start) and _TO.match(reading.text, found.end)
    ]


def _choices(slot: Slot, reading: Reading) -> list[Found]:
    found = [at._replace(value=value) for name, value in slot.choices for at in reading.find(whole(name))]
    return [at for at in found if not _denied(reading, at)]


def _denied(reading: Reading, found: Found) -> bool:
    return bool(re.search(r"(?:\b(?:not|no|without)\s+|[不未非没]是?)$", reading.text[: found.start], re.IGNORECASE))


def _shaped(slot: Slot, reading: Reading) -> list[Found]:
    """Values that fit its pattern, look like its examples, or start with its name as SKU-200 does for `sku`."""
    if pattern := slot.item.get("pattern"):
        spelled = (at._replace(value=text) for at in reading.find(TOKEN) for text in (at.value, at.value.upper()))
        return list({at.start: at for at in reversed(list(spelled)) if re.fullmatch(pattern, at.value)}.values())[::-1]
    for example in slot.examples:
        if re.fullmatch(_ID, example):
            shape = re.sub(r"\d+", r"\\d+", re.escape(example))
            if found := list(reading.find(_START + shape + _EDGE)):
                return [at._replace(value=at.value.upper()) if example.isupper() else at for at in found]
    return [at for at in ids(reading) if re.split(r"[-_\d]", at.value.lower())[0] in slot.phrase.split()]
