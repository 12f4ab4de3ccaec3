"""Claims a row, keeps it alive while the work goes on, and takes it back from a worker that died."""

import logging
from collections.abc import Callable
from datetime import timedelta
from typing import Any, TypeVar

from celery import current_app
from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from apps.evals.models import Job, State
from apps.heartbeat import beating
from remit.errors import Refused
from remit.text import storable

AnyJob = TypeVar("AnyJob", bound=Job)

HEARTBEAT = timedelta(seconds=5)
DEAD_AFTER = timedelta(seconds=45)
RETRY_AFTER = timedelta(seconds=30)
MAX_ATTEMPTS = 5

logger = logging.getLogger(__name__)


class Lost(Exception):
    """The job was cancelled, or given to another worker."""


def wake(task: str) -> None:
    """Once the transaction commits. If the broker is down, the next sweep sends it again."""
    transaction.on_commit(lambda: current_app.send_task(f"apps.evals.tasks.{task}"), robust=True)


def due(jobs: QuerySet[AnyJob]) -> QuerySet[AnyJob]:
    return jobs.filter(Q(touched_at=None) | Q(touched_at__lt=timezone.now() - RETRY_AFTER), state=State.QUEUED)


def claim(jobs: QuerySet[AnyJob]) -> AnyJob | None:
    """The first of these that is queued, now running in this worker alone."""
    while job := jobs.filter(state=State.QUEUED).first():
        unclaimed = jobs.model._default_manager.filter(pk=job.pk, state=State.QUEUED, attempts=job.attempts)
        if unclaimed.update(state=State.RUNNING, attempts=F("attempts") + 1, touched_at=timezone.now()):
            job.refresh_from_db()
            return job
    return None


def held(job: AnyJob) -> QuerySet[AnyJob]:
    return type(job)._default_manager.filter(pk=job.pk, state=State.RUNNING, attempts=job.attempts)


def finish(job: Job, **fields: Any) -> None:
    """Call it inside the transaction that stores the work, so that a worker that lost its claim stores nothing."""
    fields = {"state": State.DONE, "error": "", **fields}
    if not held(job).update(**fields):
        raise Lost
    for name, value in fields.items():
        setattr(job, name, value)


def perform(job: AnyJob, work: Callable[[AnyJob], None]) -> None:
    """`work` ends with `finish`. If it raises, the job is tried again later, a few times."""
    try:
        with beating(HEARTBEAT.total_seconds(), lambda: held(job).update(touched_at=timezone.now())):
            work(job)
    except Lost:
        pass
    except Exception as error:
        if not isinstance(error, Refused):
            logger.exception("%s %s failed", type(job).__name__, job.pk)
        _give_back(held(job), describe(error), touched_at=timezone.now())
    except BaseException:
        _give_back(held(job), _("It was interrupted."), touched_at=None)
        raise


def revive(jobs: QuerySet[AnyJob]) -> None:
    dead = jobs.filter(state=State.RUNNING, touched_at__lt=timezone.now() - DEAD_AFTER)
    _give_back(dead, _("The worker stopped before it had finished."), touched_at=None)


def describe(error: Exception) -> str:
    text = str(error) if isinstance(error, Refused) else f"{type(error).__name__}: {error}"
    return storable(text)[:1000]


def _give_back(jobs: QuerySet[AnyJob], error: str, **fields: Any) -> None:
    jobs.filter(attempts__lt=MAX_ATTEMPTS).update(state=State.QUEUED, error=error, **fields)
    jobs.filter(attempts__gte=MAX_ATTEMPTS).update(state=State.FAILED, error=error)
