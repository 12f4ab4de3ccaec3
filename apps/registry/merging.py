"""Three-way merging of one part: for reverting an old change, and for two editors of one form."""

from typing import Any

from apps.registry.edits import spec_of
from apps.registry.snapshots import Data
from remit.policy.schema import EVERY

_ABSENT: Any = object()


def merge(section: str, base: Data | None, ours: Data | None, theirs: Data | None) -> tuple[Data | None, list[str]]:
    """Makes our change to `base` on top of theirs. Where the two clash theirs stands, and the field is named."""
    lists: Data = {name: [] for name, field in spec_of(section).model_fields.items() if field.default == []}
    lists.pop("cases", None)
    clashes: list[str] = []
    merged = _merge([None if side is None else lists | side for side in (base, ours, theirs)], "", clashes)
    return merged, clashes


def _merge(sides: list[Any], field: str, clashes: list[str]) -> Any:
    base, ours, theirs = sides
    if ours in (base, theirs):
        return theirs
    if theirs == base:
        return ours
    if all(isinstance(side, dict) for side in sides):
        merged = {
            name: _merge([side.get(name, _ABSENT) for side in sides], field or name, clashes)
            for name in theirs | ours | base
        }
        return {name: value for name, value in merged.items() if value is not _ABSENT}
    if all(_is_list_of_names(side) for side in sides):
        kept = [item for item in theirs if item in ours or item not in base]
        return kept + [item for item in ours if item not in base and item not in theirs]
    clashes.append(field)
    return theirs


def _is_list_of_names(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) and item != EVERY for item in value)
