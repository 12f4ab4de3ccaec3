"""Fills `{placeholders}` in declared requests, workflow arguments and answers. Values are never read as templates."""

import json
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from remit.capabilities.outcome import ErrorCode, Failure
from remit.language import gettext as _
from remit.policy.schema.controllers import PLACEHOLDER

ABSENT: Any = object()


def look_up(name: str, values: Mapping[str, Any]) -> Any:
    """The value at a name such as `order.lines.0.sku`, or ABSENT."""
    if name in values:
        return values[name]
    found: Any = values
    for part in name.split("."):
        if isinstance(found, Mapping) and part in found:
            found = found[part]
        elif isinstance(found, list) and part.isdecimal() and int(part) < len(found):
            found = found[int(part)]
        else:
            return ABSENT
    return found


def as_text(value: Any) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def fill_text(template: str, values: Mapping[str, Any], encode: Callable[[str], str] = str) -> str:
    def text_of(name: str) -> str:
        value = look_up(name, values)
        if value is ABSENT or value is None:
            raise Failure(ErrorCode.INVALID_PARAM, _("There is no value for {name}.").format(name=name))
        return encode(as_text(value))

    return PLACEHOLDER.sub(lambda match: text_of(match[1]), template)


def fill(template: Any, values: Mapping[str, Any]) -> Any:
    """A lone placeholder keeps its value's type, and its entry is left out when there is no such value."""
    if isinstance(template, str):
        whole = PLACEHOLDER.fullmatch(template)
        return look_up(whole[1], values) if whole else fill_text(template, values)
    if isinstance(template, dict):
        return {key: value for key, part in template.items() if (value := fill(part, values)) is not ABSENT}
    if isinstance(template, list):
        return [value for part in template if (value := fill(part, values)) is not ABSENT]
    return template


def placeholders(template: Any) -> Iterator[str]:
    if isinstance(template, str):
        yield from PLACEHOLDER.findall(template)
    elif isinstance(template, dict | list):
        for part in template.values() if isinstance(template, dict) else template:
            yield from placeholders(part)
