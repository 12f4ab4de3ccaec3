"""Brings the draft's tables in step with a new revision: one history row for each object that it changed."""

from collections.abc import Sequence

from apps.accounts.models import User
from apps.audit.actor import Actor
from apps.registry.edits import Edit
from apps.registry.models import TABLES, Part, Revision


def write(edits: Sequence[Edit], revision: Revision, actor: Actor) -> None:
    user = User.objects.filter(pk=actor.user_id).first() if actor.user_id else None
    for section, table in TABLES.items():
        added: list[Part] = []
        changed: list[Part] = []
        for edit in (edit for edit in edits if edit.section == section):
            data = edit.before if edit.after is None else edit.after
            assert data is not None
            row = table(key=edit.key, revision=revision, **table.columns(data))
            vars(row).update(_history_user=user, _change_reason=revision.reason)  # read by simple-history
            if edit.after is None:
                row.delete()
            else:
                (added if edit.before is None else changed).append(row)
        _upsert(table, added, update=False)
        _upsert(table, changed, update=True)


def _upsert(table: type[Part], rows: list[Part], *, update: bool) -> None:
    columns = [field.name for field in table._meta.fields if not field.primary_key]
    table._default_manager.bulk_create(rows, 500, update_conflicts=True, update_fields=columns, unique_fields=["key"])
    table.history.bulk_history_create(rows, 500, update=update)
