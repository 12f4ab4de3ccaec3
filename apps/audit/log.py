"""The one function that writes the audit log."""

import json
from typing import Any

from django.db import connection, transaction
from django.utils import timezone

from apps.audit.actor import Actor
from apps.audit.models import Entry, Head, seal_of
from remit.text import storable

_CHAIN_LOCK = 0x72656D6974


@transaction.atomic
def record(action: str, *, actor: Actor, subject: str, reason: str = "", **details: Any) -> Entry:
    """Call it inside the transaction of what it records. `action` is `noun.verb`, and `subject` is `kind:key`."""
    lock()
    number, previous = _end()
    entry = Entry(
        number=number + 1,
        at=timezone.now(),
        actor=storable(actor.name)[:200],
        action=action,
        subject=storable(subject)[:300],
        reason=storable(reason),
        details=storable(json.dumps(details, ensure_ascii=False, sort_keys=True, default=str)),
        previous=previous,
    )
    entry.seal = seal_of(entry)
    entry.save(force_insert=True)
    Head(pk=1, number=entry.number, seal=entry.seal).save()
    return entry


def lock() -> None:
    """Holds off other writers until the transaction ends.

    Whatever must not run twice at once takes this lock too, since two locks could be taken in either order.
    """
    if connection.vendor == "postgresql":  # SQLite's write transaction is already exclusive
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(%s)", [_CHAIN_LOCK])


def _end() -> tuple[int, str]:
    """After a cut, the log goes on from the head, so that the gap stays to be seen."""
    return max(table.objects.values_list("number", "seal").first() or (0, "") for table in (Head, Entry))
