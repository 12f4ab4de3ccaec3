"""Finds entries, and writes them out as CSV or JSON."""

from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db import connection
from django.db.models import Q, QuerySet
from django.http import StreamingHttpResponse
from pydantic_core import to_json

from apps.audit import stretches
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


@dataclass(frozen=True)
class Found:
    """It is read one span at a time, because neither database plans a query over many spans well."""

    entries: QuerySet[Entry]
    spans: list[stretches.Span]

    def __getitem__(self, wanted: slice) -> list[Entry]:
        """Newest first."""
        numbers: list[int] = []
        for span in reversed(self.spans):
            if lacking := wanted.stop - len(numbers):
                numbers += self.entries.filter(number__range=span).values_list("number", flat=True)[:lacking]
        return list(Entry.objects.filter(number__in=numbers[wanted]))

    def batches(self) -> Iterator[list[Any]]:
        """Rows with the columns' names, oldest first, so few at a time that a log of any length fits in memory."""
        rows = self.entries.order_by("number").values_list(*COLUMNS, named=True)
        for first, last in self.spans:
            while batch := list(rows.filter(number__range=(first, last))[:_BATCH]):
                yield batch
                first = batch[-1].number + 1


def find(
    search: str = "",
    actor: str = "",
    action: str = "",
    subject: str = "",
    since: datetime | None = None,
    until: datetime | None = None,
    flagged: bool = False,
) -> Found:
    """`action` is a whole one, or its first word, such as `account`."""
    search, actor, action, subject = map(storable, (search, actor, action, subject))
    wanted = {"actor": actor, "subject": subject, "at__gte": since, "at__lte": until, "action__in": flagged and FLAGGED}
    entries = Entry.objects.filter(**{lookup: value for lookup, value in wanted.items() if value})
    if action:
        # Whole names let the index give the newest first. A prefix would have a rare action read the whole table.
        with connection.cursor() as cursor:
            cursor.execute(_ACTIONS)
            entries = entries.filter(action__in=[name for (name,) in cursor if f"{name}.".startswith(f"{action}.")])
    for word in search.split():
        entries = entries.filter(Q(*((f"{name}__icontains", word) for name in SEARCHED), _connector=Q.OR))
    return Found(entries, stretches.worth_reading(search, since, until))


def export(found: Found, kind: str) -> Iterator[bytes]:
    """Each value exactly as it was sealed."""
    batches = (
        [(number, at.isoformat(timespec="microseconds"), *rest) for number, at, *rest in batch]
        for batch in found.batches()
    )
    return _as_csv(batches) if kind == "csv" else _as_json(batches)


def download(found: Found, kind: str) -> StreamingHttpResponse:
    headers = {"Content-Disposition": f'attachment; filename="remit-audit.{kind}"'}
    return StreamingHttpResponse(export(found, kind), content_type=CONTENT_TYPES[kind], headers=headers)


def _as_json(batches: Iterable[list[tuple[Any, ...]]]) -> Iterator[bytes]:
    yield b"["
    for place, rows in enumerate(batches):
        yield (b",\n" if place else b"\n") + b",\n".join(to_json(dict(zip(COLUMNS, row, strict=True))) for row in rows)
    yield b"\n]\n"


def _as_csv(batches: Iterable[list[tuple[Any, ...]]]) -> Iterator[bytes]:
    yield as_csv([COLUMNS])
    for rows in batches:
        yield as_csv(rows).removeprefix(BOM_UTF8)
