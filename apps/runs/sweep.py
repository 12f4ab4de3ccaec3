"""Finds what a lost worker or a lost message left behind. Nothing is ever replayed."""

from datetime import datetime, timedelta

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from apps.runs.ending import end_early
from apps.runs.models import UNDER_WAY, Session, Status
from apps.runs.waking import wake
from remit.language import Reason

INTERRUPTED = Reason("The worker that ran this session was lost. Nothing will be tried again.")
OVERDUE = timedelta(seconds=5)
MOST_WAKE_UPS = 50


def sweep() -> None:
    silent = Session.objects.filter(heartbeat_at__lt=last_sign_of_life()).order_by()
    for pk in list(silent.values_list("pk", flat=True)):
        _give_up_on(Session(pk=pk))
    overdue = Session.objects.filter(status=Status.QUEUED, holder="", queued_at__lt=timezone.now() - OVERDUE)
    if count := overdue[:MOST_WAKE_UPS].count():
        wake(count)


def sweep_if_lost(session: Session) -> None:
    """Whoever looks at a session sees the truth, even while the scheduler is down or its queue is long."""
    if session.heartbeat_at and session.heartbeat_at < last_sign_of_life():
        _give_up_on(session)
        session.refresh_from_db()
        if session.status == Status.QUEUED:
            wake()


def last_sign_of_life() -> datetime:
    return timezone.now() - timedelta(seconds=settings.REMIT_STALE_SECONDS)


@transaction.atomic
def _give_up_on(session: Session) -> None:
    lost = Session.objects.filter(pk=session.pk, heartbeat_at__lt=last_sign_of_life())
    end_early(lost.filter(status__in=UNDER_WAY), Status.INTERRUPTED, INTERRUPTED)
    lost.update(holder="", heartbeat_at=None)
