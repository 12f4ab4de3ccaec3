"""The row is the job. A conditional UPDATE claims it, and all that its worker writes is conditional on that claim."""

import os
import secrets
import socket
from dataclasses import dataclass
from datetime import timedelta
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from apps.runs.models import UNDER_WAY, Exchange, Session, Status
from apps.runs.sweep import last_sign_of_life
from apps.runs.waking import wake
from remit.agent.ports import Person


@dataclass(frozen=True)
class Claim:
    """One request, and the right to run it."""

    session: Session
    exchange: Exchange

    @property
    def person(self) -> Person:
        return Person(self.session.person, frozenset(self.session.roles))

    @property
    def held(self) -> QuerySet[Session]:
        return Session.objects.filter(pk=self.session.pk, holder=self.session.holder)

    @property
    def live(self) -> QuerySet[Session]:
        """Empty once anyone has ended the request."""
        return self.held.filter(status__in=UNDER_WAY)


@transaction.atomic
def claim(pk: UUID, held_by: str = "") -> Claim | None:
    holder = held_by or f"{socket.gethostname()[:60]}:{os.getpid()}:{secrets.token_hex(8)}"
    queued = Session.objects.filter(pk=pk, status=Status.QUEUED, holder=held_by)
    if not queued.update(status=Status.RUNNING, holder=holder, heartbeat_at=timezone.now()):
        return None
    session = Session.objects.select_related("user").get(pk=pk)
    return Claim(session, session.exchanges.latest("number"))


def claim_oldest(queued_for: float = 0) -> Claim | None:
    before = timezone.now() - timedelta(seconds=queued_for)
    queued = Session.objects.filter(status=Status.QUEUED, holder="", queued_at__lte=before).order_by("queued_at")
    while pk := queued.values_list("pk", flat=True).first():
        if found := claim(pk):
            return found
    return None


def claim_follow_up(last: Claim) -> Claim | None:
    return claim(last.session.pk, last.session.holder) if last.held.filter(status=Status.QUEUED).exists() else None


def may_linger(last: Claim) -> bool:
    """Only the few sessions that ended last keep their browsers."""
    # By the heartbeat alone, or the database would go through every session that is done.
    held = Session.objects.filter(heartbeat_at__gte=last_sign_of_life()).order_by()
    idle = [rest for status, *rest in held.values_list("status", "ended_at", "holder") if status == Status.DONE]
    holders = [holder for _, holder in sorted(idle, reverse=True)]
    return last.session.holder not in holders[settings.REMIT_IDLE_BROWSERS :]


def release(last: Claim) -> None:
    """A follow-up that came too late for this worker goes to any other."""
    last.held.update(holder="", heartbeat_at=None)
    if Session.objects.filter(pk=last.session.pk, status=Status.QUEUED).exists():
        wake()
