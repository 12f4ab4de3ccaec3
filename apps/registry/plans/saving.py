"""Saving one part from a form that may have been open for a while."""

from django.utils.translation import gettext as _

from apps.registry import rows
from apps.registry.manifests import Name
from apps.registry.models import TABLES
from apps.registry.plans.switching import in_own_systems
from apps.registry.snapshots import Data, Snapshot
from remit.errors import Conflict, Refused


def add(name: Name, data: Data, draft: Snapshot, *, switch_on: bool = False) -> rows.Parts:
    if rows.read(draft, name) is not None:
        raise Refused(_('The key "{key}" is taken. Choose another.').format(key=name[1]))
    parts = rows.as_parts(draft, {name: data})
    if not switch_on:
        return parts
    systems = draft.with_parts(parts).config.controllers[name[1]].allowed_business_systems
    return parts | in_own_systems({name[1]: systems}, draft)


def change(name: Name, data: Data, opened_at: int | None, draft: Snapshot) -> rows.Parts:
    """`opened_at` is the revision in which the part had last changed when its form was opened."""
    if not TABLES[name[0]]._default_manager.filter(key=name[1], revision=opened_at).exists():
        raise Conflict(_("Someone else changed {key} while you were editing it.").format(key=name[1]))
    return rows.as_parts(draft, {name: data})
