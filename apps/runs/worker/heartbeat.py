"""Shows that the process which holds these sessions is alive."""

from collections.abc import Callable
from contextlib import AbstractContextManager

from django.conf import settings
from django.utils import timezone

from apps.heartbeat import beating
from apps.runs.models import Session
from apps.runs.worker.claims import Claim

BEATS_BEFORE_STALE = 10


def heartbeat(claims: Callable[[], list[Claim]]) -> AbstractContextManager[None]:
    def renew() -> None:
        held = [claim.session for claim in claims()]
        ours = Session.objects.filter(pk__in=[each.pk for each in held], holder__in=[each.holder for each in held])
        ours.update(heartbeat_at=timezone.now())

    return beating(settings.REMIT_STALE_SECONDS / BEATS_BEFORE_STALE, renew)
