"""Makes the database itself refuse to change or delete an entry."""

from typing import Any

from django.db import connections
from django.db.backends.base.base import BaseDatabaseWrapper

_MESSAGE = "The audit log is append-only."
_TRIGGERS = {  # name: event, table, condition
    "audit_entry_no_update": ("UPDATE", "audit_entry", "1 = 1"),
    "audit_entry_no_delete": ("DELETE", "audit_entry", "1 = 1"),
    "audit_head_no_retreat": ("UPDATE", "audit_head", "NEW.number <= OLD.number"),
    "audit_head_no_delete": ("DELETE", "audit_head", "1 = 1"),
}
_SQLITE = [
    f"CREATE TRIGGER IF NOT EXISTS {name} BEFORE {event} ON {table} WHEN {condition} "
    f"BEGIN SELECT RAISE(ABORT, '{_MESSAGE}'); END"
    for name, (event, table, condition) in _TRIGGERS.items()
]
_POSTGRESQL = [
    "CREATE OR REPLACE FUNCTION audit_refuse() RETURNS trigger LANGUAGE plpgsql AS "
    f"$$ BEGIN RAISE integrity_constraint_violation USING MESSAGE = '{_MESSAGE}'; END $$",
    "CREATE OR REPLACE TRIGGER audit_entry_no_truncate BEFORE TRUNCATE ON audit_entry EXECUTE FUNCTION audit_refuse()",
    *(
        f"CREATE OR REPLACE TRIGGER {name} BEFORE {event} ON {table} FOR EACH ROW WHEN ({condition}) "
        "EXECUTE FUNCTION audit_refuse()"
        for name, (event, table, condition) in _TRIGGERS.items()
    ),
]


def install(connection: BaseDatabaseWrapper) -> None:
    with connection.cursor() as cursor:
        for statement in _SQLITE if connection.vendor == "sqlite" else _POSTGRESQL:
            cursor.execute(statement)


def reinstall(using: str, **kwargs: Any) -> None:
    """After every `migrate`, because SQLite drops a table's triggers when a migration rebuilds it."""
    connection = connections[using]
    if "audit_head" in connection.introspection.table_names() and missing(connection):
        install(connection)


def missing(connection: BaseDatabaseWrapper) -> list[str]:
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("SELECT name FROM sqlite_master WHERE type = 'trigger'")
        else:
            cursor.execute("SELECT tgname FROM pg_trigger WHERE tgenabled <> 'D'")
        return sorted(_TRIGGERS.keys() - {name for (name,) in cursor.fetchall()})
