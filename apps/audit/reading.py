"""Finds entries, and writes them out as CSV or JSON."""

import json
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Any

from django.db.models import Q, QuerySet
from django.http import StreamingHttpResponse

from apps.audit.models import FLAGGED, Entry
from remit.spreadsheets import as_csv
from remit.text import storable

COLUMNS = ("number", "at", "actor", "action", "subject", "reason", "details", "previous", "seal")
SEARCHED = ("actor", "action", "subject", "reason", "details")
CONTENT_TYPES = {"csv": "text/csv; charset=utf-8", "json": "application/json"}
_BATCH = 2000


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
        alike = Entry.objects.filter(Q(action=action) | Q(action__startswith=f"{action}."))
        entries = entries.filter(action__in=list(alike.order_by().values_list("action", flat=True).distinct()))
    for word in search.split():
        entries = entries.filter(Q(*((f"{name}__icontains", word) for name in SEARCHED), _connector=Q.OR))
    return entries


def in_order(entries: QuerySet[Entry]) -> Iterator[Entry]:
    """Oldest first, a batch at a time, so that a log of any length fits in memory."""
    rest = ordered = entries.order_by("number")
    while batch := list(rest[:_BATCH]):
        yield from batch
        rest = ordered.filter(number__gt=batch[-1].number)


def as_row(entry: Entry) -> dict[str, Any]:
    """Each value exactly as it was sealed."""
    return {name: getattr(entry, name) for name in COLUMNS} | {"at": entry.at.isoformat(timespec="microseconds")}


def export(entries: QuerySet[Entry], kind: str) -> Iterator[bytes]:
    rows = map(as_row, in_order(entries))
    return _as_csv(rows) if kind == "csv" else _as_json(rows)


def download(entries: QuerySet[Entry], kind: str) -> StreamingHttpResponse:
    headers = {"Content-Disposition": f'attachment; filename="remit-audit.{kind}"'}
    return StreamingHttpResponse(export(entries, kind), content_type=CONTENT_TYPES[kind], headers=headers)


def _as_json(rows: Iterable[dict[str, Any]]) -> Iterator[bytes]:
    yield b"["
    for place, row in enumerate(rows):
        yield (b",\n" if place else b"\n") + json.dumps(row, ensure_ascii=False).encode()
    yield b"\n]\n"


def _as_csv(rows: Iterable[dict[str, Any]]) -> Iterator[bytes]:
    yield as_csv([COLUMNS])
    for row in rows:
        yield as_csv([row.values()]).removeprefix(BOM_UTF8)
