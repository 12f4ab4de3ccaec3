"""Deleting parts, and taking them out of the lists that name them."""

from collections.abc import Collection
from typing import Any

from django.utils.translation import gettext as _

from apps.registry import rows
from apps.registry.labels import label_of
from apps.registry.manifests import Name
from apps.registry.snapshots import Data, Snapshot
from remit.errors import Refused
from remit.policy.references import references
from remit.policy.schema import BROWSER_CORE

# Dropping a name from these takes something away. Dropping it from any other field would lift a condition.
_LISTS = {"roles", "allowed_roles", "allowed_business_systems", "kb_collections", "controllers", "only"}
_SINGLE = {"fallback_kb", "system"}


def delete(names: Collection[Name], draft: Snapshot) -> rows.Parts:
    return rows.as_parts(draft, {**without_mentions(names, draft), **dict.fromkeys(names)})


def without_mentions(names: Collection[Name], draft: Snapshot, *, lenient: bool = False) -> dict[Name, Data]:
    """The other parts that name any of these, as they would be without them.

    A part that cannot do without one is an error, unless `lenient` is set.
    """
    gone = set(names)
    changed: dict[Name, Data] = {}
    for path, section, key in references(draft.config):
        holder, field = (str(path[0]), str(path[1])), str(path[-1])
        if (section, key) not in gone or holder in gone or key == BROWSER_CORE:
            continue
        if field not in _LISTS | _SINGLE:
            if lenient:
                continue
            message = _('{holder} needs "{key}" ({field}). Change that first.')
            raise Refused(message.format(holder=holder[1], key=key, field=label_of(field)))
        if holder not in changed:
            changed[holder] = draft.data(holder) or {}
        node: Any = changed[holder]
        for step in path[2:-1]:
            node = node[step]
        if field in _LISTS:
            node[field].remove(key)
        else:
            del node[field]
    return changed
