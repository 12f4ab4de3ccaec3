"""The one function that writes the audit log."""

import json
from typing import Any

from django.db import connection, transaction
from django.utils import timezone

from apps.audit.actor import Actor
from apps.audit.models import Entry

_CHAIN_LOCK = 0x72656D6974


@transaction.atomic
def record(action: str, *, actor: Actor, subject: str, reason: str = "", **details: Any) -> Entry:
    """Call it inside the transaction of what it records. `action` is `noun.verb`, and `subject` is `kind:key`."""
    if connection.vendor == "postgresql":  # SQLite's write transaction is already exclusive
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(%s)", [_CHAIN_LOCK])
    number, previous = Entry.objects.values_list("number", "seal").first() or (0, "")
    entry = Entry(
        number=number + 1,
        at=timezone.now(),
        actor=actor.name,
        action=action,
        subject=subject.replace("\0", "")[:300],
        reason=reason.replace("\0", ""),
        details=json.dumps(details, ensure_ascii=False, sort_keys=True, default=str),
        previous=previous,
    )
    entry.seal = entry.compute_seal()
    entry.save(force_insert=True)
    return entry
