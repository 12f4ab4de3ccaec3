"""Shows that this process is alive. It has a thread of its own, so that slow work is not taken for a crash."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.conf import settings
from django.db import connections
from django.utils import timezone

from apps.runs.models import Session
from apps.runs.worker.claims import Claim
from apps.runs.worker.database import OUTAGES

logger = logging.getLogger(__name__)
BEATS_BEFORE_STALE = 10


@contextmanager
def heartbeat(claims: Callable[[], list[Claim]]) -> Iterator[None]:
    over = threading.Event()

    def beat() -> None:
        while not over.wait(settings.REMIT_STALE_SECONDS / BEATS_BEFORE_STALE):
            _renew([claim.session for claim in claims()])
        connections.close_all()

    threading.Thread(target=beat, name="heartbeat", daemon=True).start()
    try:
        yield
    finally:
        over.set()


def _renew(sessions: list[Session]) -> None:
    held = Session.objects.filter(pk__in=[each.pk for each in sessions], holder__in=[each.holder for each in sessions])
    try:
        held.update(heartbeat_at=timezone.now())
    except OUTAGES as error:
        logger.warning("A heartbeat did not reach the database: %s", error)
        connections.close_all()
