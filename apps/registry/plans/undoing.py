"""Going back: to an object's earlier version, to before one revision, or to a whole earlier revision."""

from django.utils.translation import gettext as _

from apps.registry import rows, snapshots
from apps.registry.edits import Edit
from apps.registry.manifests import Name
from apps.registry.merging import merge
from apps.registry.models import Revision
from apps.registry.plans.deleting import without_mentions
from apps.registry.snapshots import Data, Snapshot
from remit.errors import Conflict


def return_to(revision: Revision, draft: Snapshot) -> rows.Parts:
    target = snapshots.of(revision)
    return {name: target.data(name) for name in draft.changes_to(target)}


def revert(revision: Revision, draft: Snapshot) -> rows.Parts:
    """Takes back what one revision did, and keeps what was done since."""
    before, after = snapshots.of(revision.parent), snapshots.of(revision)
    whole: dict[Name, Data | None] = {}
    merged: dict[Name, Data | None] = {}
    for name in before.changes_to(after):
        if draft.manifest.get(name) == after.manifest.get(name):
            whole[name] = before.data(name)
            continue
        if name not in before.manifest and name in draft.manifest:
            raise _changed_since(name[1], revision)
        for edit in Edit(*name, before.data(name), after.data(name)).by_row():
            row = (edit.section, edit.key)
            merged[row], clashes = merge(edit.section, edit.after, edit.before, rows.read(draft, row))
            if clashes:
                raise _changed_since(edit.key, revision)
    return whole | rows.as_parts(draft, merged)


def restore(name: Name, revision: Revision, draft: Snapshot) -> rows.Parts:
    """The object as it was in a revision or, if that revision deleted it, just before."""
    if (data := rows.read(snapshots.of(revision), name)) is not None:
        return rows.as_parts(draft, {name: data})
    before = snapshots.of(revision.parent)
    if name[0] == "cases":
        return rows.as_parts(draft, {name: rows.read(before, name)})
    return {**_mentions(name, before, snapshots.of(revision), draft), name: before.data(name)}


def _mentions(name: Name, before: Snapshot, after: Snapshot, draft: Snapshot) -> dict[Name, Data | None]:
    """Puts a deleted object back into the lists that its deletion took it from."""
    holders = without_mentions([name], before, lenient=True)
    return {
        holder: merge(holder[0], without, before.data(holder), draft.data(holder))[0]
        for holder, without in holders.items()
        if holder in after.manifest
    }


def _changed_since(key: str, revision: Revision) -> Conflict:
    message = _("{key} was changed again after revision {number}. Revert the later change first, or edit it.")
    return Conflict(message.format(key=key, number=revision.number))
