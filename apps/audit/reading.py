"""Finds entries, and writes them out as CSV or JSON."""

from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Any

from django.db import connection
from django.db.models import Q, QuerySet
from django.http import StreamingHttpResponse
from pydantic_core import to_json

from apps.audit import vocabulary
from apps.audit.models import FLAGGED, SEARCHED, Entry
from remit.spreadsheets import as_csv
from remit.text import storable

COLUMNS = ("number", "at", "actor", "action", "subject", "reason", "details", "previous", "seal")
CONTENT_TYPES = {"csv": "text/csv; charset=utf-8", "json": "application/json"}
_BATCH = 2000
# Hops along the index from one name to the next. DISTINCT would read all of it.
_ACTIONS = """
    WITH RECURSIVE known(name) AS (
        SELECT min(action) FROM audit_entry
        UNION ALL SELECT (SELECT min(action) FROM audit_entry WHERE action > name) FROM known WHERE name IS NOT NULL
    ) SELECT name FROM known WHERE name IS NOT NULL"""


def find(
    search: str = "",
    actor: str = "",
    action: str = "",
    subject: str = "",
    since: datetime | None = None,
    until: datetime | None = None,
    flagged: bool = False,
) -> QuerySet[Entry]:
    """`action` is a whole one, or its first word, such as `account`."""
    search, actor, action, subject = map(storable, (search, actor, action, subject))
    wanted = {"actor": actor, "subject": subject, "at__gte": since, "at__lte": until, "action__in": flagged and FLAGGED}
    entries = Entry.objects.filter(**{lookup: value for lookup, value in wanted.items() if value})
    if action:
        # Whole names let the index give the newest first. A prefix would have a rare action read the whole table.
        with connection.cursor() as cursor:
            cursor.execute(_ACTIONS)
            entries = entries.filter(action__in=[name for (name,) in cursor if f"{name}.".startswith(f"{action}.")])
    if search:
        entries = entries.filter(vocabulary.may_hold(search))
    for word in search.split():
        entries = entries.filter(Q(*((f"{name}__icontains", word) for name in SEARCHED), _connector=Q.OR))
    return entries


def in_batches(entries: QuerySet[Entry]) -> Iterator[list[Any]]:
    """Rows with the columns' names, oldest first, a batch at a time, so that a log of any length fits in memory."""
    rest = ordered = entries.order_by("number").values_list(*COLUMNS, named=True)
    while batch := list(rest[:_BATCH]):
        yield batch
        rest = ordered.filter(number__gt=batch[-1].number)


def export(entries: QuerySet[Entry], kind: str) -> Iterator[bytes]:
    """Each value exactly as it was sealed."""
    batches = (
        [(number, at.isoformat(timespec="microseconds"), *rest) for number, at, *rest in batch]
        for batch in in_batches(entries)
    )
    return _as_csv(batches) if kind == "csv" else _as_json(batches)


def download(entries: QuerySet[Entry], kind: str) -> StreamingHttpResponse:
    headers = {"Content-Disposition": f'attachment; filename="remit-audit.{kind}"'}
    return StreamingHttpResponse(export(entries, kind), content_type=CONTENT_TYPES[kind], headers=headers)


def _as_json(batches: Iterable[list[tuple[Any, ...]]]) -> Iterator[bytes]:
    yield b"["
    for place, rows in enumerate(batches):
        yield (b",\n" if place else b"\n") + b",\n".join(to_json(dict(zip(COLUMNS, row, strict=True))) for row in rows)
    yield b"\n]\n"


def _as_csv(batches: Iterable[list[tuple[Any, ...]]]) -> Iterator[bytes]:
    yield as_csv([COLUMNS])
    for rows in batches:
        yield as_csv(rows).removeprefix(BOM_UTF8)
