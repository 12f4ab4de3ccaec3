"""Who works on a batch: claiming it, showing that the work is alive, and giving it up."""

from django.db import transaction
from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext as _

from apps.heartbeat import beating
from apps.knowledge.indexing import Indexing, Progress
from apps.knowledge.models import Batch, Document, Upload
from apps.knowledge.models.intake import PENDING
from remit.errors import Conflict, Unavailable

_BEAT_SECONDS = 20


def run_here(batch: Batch, progress: Progress | None) -> None:
    """For someone who waits. If it does not finish, nothing is left for a worker to finish behind their back."""
    try:
        _run(batch, progress)
    except BaseException as error:
        abandon(batch, Upload.Status.FAILED, str(error) or _("It was interrupted."))
        raise


def run_queued(batch_id: int) -> None:
    """For a worker. Only one wins the batch, and it is tried again later if a service is down."""
    queued = Batch.objects.filter(pk=batch_id, status=Batch.Status.QUEUED)
    with transaction.atomic():
        if not queued.update(status=Batch.Status.RUNNING, attempt=F("attempt") + 1, heartbeat=timezone.now(), delay=""):
            return
        batch = Batch.objects.get(pk=batch_id)
    try:
        _run(batch)
    except Conflict:
        return
    except Unavailable as error:
        batch.held().update(status=Batch.Status.QUEUED, delay=str(error))


@transaction.atomic
def abandon(batch: Batch, status: Upload.Status, why: str = "") -> bool:
    """False if it had finished already."""
    unfinished = Batch.objects.filter(pk=batch.pk).exclude(status=Batch.Status.DONE)
    if not unfinished.update(status=Batch.Status.DONE, delay=""):
        return False
    batch.uploads.filter(status__in=PENDING).update(status=status, error=why)
    Document.objects.staged().filter(upload__batch=batch).delete()
    return True


def _run(batch: Batch, progress: Progress | None = None) -> None:
    with beating(_BEAT_SECONDS, lambda: batch.held().update(heartbeat=timezone.now())):
        Indexing(batch, progress).run()
