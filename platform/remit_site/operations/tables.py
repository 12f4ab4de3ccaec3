"""Copies every table out of one database and into another, of either kind.

Rows are read and written through the models as the migrations describe them, so a backup made by an earlier release
loads into that release's tables, and is then migrated like any other database.
"""

import base64
import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice
from typing import Any

from django.core.management.color import no_style
from django.db import connection, connections, models, transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.state import ProjectState

from remit.errors import Refused

Table = type[models.Model]
Migration = tuple[str, str]
_BATCH = 2000
# Either database takes these as JSON gives them.
_PLAIN = (models.CharField, models.TextField, models.BooleanField, models.PositiveIntegerField, models.FloatField)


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
    """Without model instances, which would take most of the time."""
    database = connections["default"]
    by_name = {field.attname: field for field in table._meta.concrete_fields}
    fields = [by_name[name] for name in next(rows)]
    readers = [(place, _reader(field, database)) for place, field in enumerate(fields) if type(field) not in _PLAIN]

    def prepared(row: list[Any]) -> list[Any]:
        for place, read in readers:
            row[place] = read(row[place])
        return row

    name, *columns = map(database.ops.quote_name, [table._meta.db_table, *(str(field.column) for field in fields)])
    target = f"{name} ({', '.join(columns)})"
    with database.cursor() as cursor:
        if database.vendor == "sqlite":
            while batch := list(map(prepared, islice(rows, _BATCH))):
                cursor.executemany(f"INSERT INTO {target} VALUES ({', '.join(['%s'] * len(fields))})", batch)
        else:
            with cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(prepared(row))
            cursor.execute(f"ANALYZE {name}")  # or the first pages are planned as if it were empty


def _reader(field: "models.Field[Any, Any]", database: BaseDatabaseWrapper) -> Callable[[Any], Any]:
    if isinstance(field, models.BinaryField | models.DateField | models.DurationField | models.UUIDField):
        return lambda value: field.get_db_prep_save(field.to_python(value), database)
    return partial(field.get_db_prep_save, connection=database)


def _line(row: Iterable[Any]) -> bytes:
    return _ENCODER.encode(list(row)).encode() + b"\n"


def _spell(value: Any) -> str:
    return base64.b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


_ENCODER = json.JSONEncoder(default=_spell, separators=(",", ":"))
