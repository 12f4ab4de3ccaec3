"""Words a part's change for someone who does not read YAML."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from django.utils.text import Truncator
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from apps.registry.edits import Edit, spec_of
from apps.registry.labels import LEFT_OUT, label_of
from apps.registry.models import TABLES

_MOST = 30
# For a system's lists: what is said of the items that were added, and of those that were removed.
_SYSTEM_LISTS = {
    "controllers": (gettext_lazy("Switched on {items}."), gettext_lazy("Switched off {items}.")),
    "kb_collections": (gettext_lazy("Mounted {items}."), gettext_lazy("Unmounted {items}.")),
    "roles": (gettext_lazy("Opened to {items}."), gettext_lazy("Closed to {items}.")),
}
_ANY_LIST = (gettext_lazy("{field}: added {items}."), gettext_lazy("{field}: removed {items}."))


def describe(edit: Edit) -> list[str]:
    whole = edit.before is None or edit.after is None
    said = (sentence for row in ([edit] if whole else edit.by_row()) for sentence in _of_row(row, edit.section))
    sentences = list(islice(said, _MOST + 1)) or [_("Changed the order.")]
    return sentences if len(sentences) <= _MOST else [*sentences[:_MOST], _("And more: see the YAML.")]


def show(value: Any) -> str:
    if isinstance(value, dict):
        return "; ".join(f"{label_of(field)} {show(item)}" for field, item in value.items()) or _("none")
    if isinstance(value, list):
        return ", ".join(f"({show(item)})" if isinstance(item, dict) else show(item) for item in value) or _("none")
    if isinstance(value, bool):
        return _("yes") if value else _("no")
    return _("none") if value in (None, "") else str(value)


def _of_row(edit: Edit, told_under: str) -> Iterator[str]:
    named = {"noun": TABLES[edit.section]._meta.verbose_name, "key": edit.key}
    if edit.after is None:
        yield _("Removed the {noun} {key}.").format(**named)
    elif edit.before is None:
        yield _("Added the {noun} {key}.").format(**named)
    else:
        prefix = "" if edit.section == told_under else f"{edit.key}: "
        for field in edit.before | edit.after:
            old, new = (data.get(field, _default(edit.section, field)) for data in (edit.before, edit.after))
            yield from (prefix + sentence for sentence in _of_field(edit.section, [field], old, new))


def _of_field(section: str, path: list[str], old: Any, new: Any) -> Iterator[str]:
    field = " › ".join(label_of(name, spec_of(section).__name__) for name in path)
    if old == new:
        return
    if isinstance(old, dict) and isinstance(new, dict):
        for name in old | new:
            yield from _of_field(section, [*path, name], old.get(name), new.get(name))
    elif isinstance(old, list) and isinstance(new, list):
        wording = _SYSTEM_LISTS.get(path[0], _ANY_LIST) if section == "business_systems" else _ANY_LIST
        differences = [item for item in new if item not in old], [item for item in old if item not in new]
        for template, items in zip(wording, differences, strict=True):
            if items:
                yield template.format(field=field, items=_short(items))
        if not any(differences):
            yield _("{field}: changed the order.").format(field=field)
    else:
        was, now = (LEFT_OUT.get(path[-1], _("none")) if value is None else _short(value) for value in (old, new))
        yield _("{field}: from “{old}” to “{new}”.").format(field=field, old=was, new=now)


def _short(value: Any) -> str:
    return Truncator(show(value)).chars(300)


def _default(section: str, field: str) -> Any:
    info = spec_of(section).model_fields.get(field)
    default = None if info is None or info.is_required() else info.get_default(call_default_factory=True)
    return {} if hasattr(default, "model_dump") else default
