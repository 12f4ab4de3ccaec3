"""How a new JSON Schema breaks those who relied on the old one."""

from collections.abc import Iterator
from typing import Any

from remit.language import gettext as _

_FLOORS = ("minimum", "exclusiveMinimum", "minLength", "minItems")
_CEILINGS = ("maximum", "exclusiveMaximum", "maxLength", "maxItems")


def narrowings(old: Any, new: Any) -> Iterator[str]:
    """Inputs that were accepted and no longer are."""
    for name, was, now in _pairs(old, new, ""):
        if now is None:
            yield _("{name} was removed").format(name=name)
            continue
        for field in sorted(set(now.get("required", ())) - set(was.get("required", ()))):
            yield _("{name} is now required").format(name=_within(name, field))
        if name and _accepts_less(was, now):
            yield _("{name} accepts fewer values").format(name=name)


def losses(old: Any, new: Any) -> Iterator[str]:
    """Parts of the output that were promised and no longer are."""
    for name, was, now in _pairs(old, new, "result"):
        if now is None:
            yield _("{name} was removed").format(name=name)
        elif not _types(now) <= _types(was):
            yield _("{name} has another type").format(name=name)
        else:
            for field in sorted(set(was.get("required", ())) - set(now.get("required", ()))):
                yield _("{name} may now be absent").format(name=_within(name, field))


def _pairs(old: Any, new: Any, name: str) -> Iterator[tuple[str, dict[str, Any], dict[str, Any] | None]]:
    """Each part of the old schema, with the same part of the new one."""
    old, new = (schema if isinstance(schema, dict) else {} for schema in (old, new))
    yield name, old, new
    for field, schema in old.get("properties", {}).items():
        if field in new.get("properties", {}):
            yield from _pairs(schema, new["properties"][field], _within(name, field))
        else:
            yield _within(name, field), {}, None
    if "items" in old:
        yield from _pairs(old["items"], new.get("items"), f"{name}[]")


def _within(name: str, field: str) -> str:
    return f"{name}.{field}" if name else field


def _types(schema: dict[str, Any]) -> set[str]:
    given = schema.get("type", ["string", "number", "boolean", "object", "array", "null"])
    types = {given} if isinstance(given, str) else set(given)
    return types | {"integer"} if "number" in types else types


def _accepts_less(old: dict[str, Any], new: dict[str, Any]) -> bool:
    return (
        not _types(old) <= _types(new)
        or ("enum" in new and any(value not in new["enum"] for value in old.get("enum", [object()])))
        or any(key in new and new[key] != old.get(key) for key in ("pattern", "format"))
        or any(key in new and (key not in old or new[key] > old[key]) for key in _FLOORS)
        or any(key in new and (key not in old or new[key] < old[key]) for key in _CEILINGS)
    )
