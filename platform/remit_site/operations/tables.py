"""Copies every table out of one database and into another, of either kind.

Rows are read and written through the models as the migrations describe them, so a backup made by an earlier release
loads into that release's tables, and is then migrated like any other database.
"""

import base64
import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any

from django.core.management.color import no_style
from django.db import connection, models, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.state import ProjectState

from remit.errors import Refused

Table = type[models.Model]
Migration = tuple[str, str]
_BATCH = 2000


@contextmanager
def snapshot() -> Iterator[None]:
    """All reads inside see one moment, and hold up no writer."""
    sqlite = connection.vendor == "sqlite"
    with connection.cursor() as cursor:
        cursor.execute("BEGIN DEFERRED" if sqlite else "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def applied_migrations() -> list[Migration]:
    """The latest of each app."""
    return list(MigrationExecutor(connection).loader.graph.leaf_nodes())


def tables_at(migrations: list[Migration]) -> dict[str, Table]:
    state: ProjectState = MigrationExecutor(connection).loader.project_state(migrations)
    found = state.apps.get_models(include_auto_created=True)
    return {table._meta.db_table: table for table in found if table._meta.managed and not table._meta.proxy}


def migrate_to(migrations: list[Migration]) -> None:
    executor = MigrationExecutor(connection)
    if unknown := [f"{app}.{name}" for app, name in migrations if (app, name) not in executor.loader.graph.nodes]:
        raise Refused(f"A newer Remit made this backup (it has {', '.join(unknown)}). Upgrade Remit to restore it.")
    executor.migrate(migrations)


def rows_of(table: Table) -> Iterator[bytes]:
    """JSON Lines: the column names, then each row."""
    names = [field.attname for field in table._meta.concrete_fields]
    yield _line(names)
    rows, last = table._base_manager.order_by("pk").values_list("pk", *names), None
    while batch := list((rows if last is None else rows.filter(pk__gt=last))[:_BATCH]):
        yield b"".join(_line(row[1:]) for row in batch)
        last = batch[-1][0]


@transaction.atomic
def load(tables: dict[str, Table], lines_of: Callable[[str], Iterable[bytes]]) -> None:
    """All or nothing. Rows that migrations made, such as content types, give way to the backup's."""
    with connection.cursor() as cursor:
        for name in tables:
            if tables[name]._base_manager.exists():
                cursor.execute(f"DELETE FROM {connection.ops.quote_name(name)}")
        for name, table in tables.items():
            _insert(table, map(json.loads, lines_of(name)))
        for statement in connection.ops.sequence_reset_sql(no_style(), list(tables.values())):
            cursor.execute(statement)


def _insert(table: Table, rows: Iterator[list[Any]]) -> None:
    by_name = {field.attname: field for field in table._meta.concrete_fields}
    fields = [by_name[name] for name in next(rows)]
    for field in fields:
        if isinstance(field, models.DateField):
            field.auto_now = field.auto_now_add = False  # on the migrations' own copy of the model
    while batch := list(islice(rows, _BATCH)):
        values = (
            {field.attname: _read(field, value) for field, value in zip(fields, row, strict=True)} for row in batch
        )
        table._base_manager.bulk_create([table(**row) for row in values])


def _read(field: "models.Field[Any, Any]", value: Any) -> Any:
    typed = isinstance(field, models.BinaryField | models.DateField | models.DurationField | models.UUIDField)
    return field.to_python(value) if typed else value


def _line(row: Iterable[Any]) -> bytes:
    return json.dumps(list(row), default=_spell, separators=(",", ":")).encode() + b"\n"


def _spell(value: Any) -> str:
    return base64.b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)
