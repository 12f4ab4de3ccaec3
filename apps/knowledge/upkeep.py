"""Picks up work that was dropped, and purges what is no longer needed."""

from datetime import timedelta

from django.conf import settings
from django.core.files.storage import default_storage
from django.db.models import Exists, F, OuterRef, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from apps.knowledge import indexes, jobs
from apps.knowledge.models import Batch, Chunk, Document, Embedding, KnowledgeVersion, Upload
from apps.knowledge.vectors import GROUP

KEPT = timedelta(days=35)  # how long a retired document can still be compared with by evals
_SILENCE = timedelta(minutes=2)
_MAX_CRASHES = 2


def dropped_batches() -> list[int]:
    """Those that need a worker: its message was lost, a service was down, or its worker died."""
    silent = Batch.objects.filter(status=Batch.Status.RUNNING, heartbeat__lt=timezone.now() - _SILENCE)
    for batch in silent.filter(crashes__gte=_MAX_CRASHES):
        jobs.abandon(batch, Upload.Status.FAILED, _("Indexing stopped several times. Add the files one by one."))
    silent.update(status=Batch.Status.QUEUED, crashes=F("crashes") + 1)
    return list(Batch.objects.filter(status=Batch.Status.QUEUED).order_by("pk").values_list("pk", flat=True))


def purge() -> None:
    cutoff = timezone.now() - KEPT
    old = KnowledgeVersion.objects.filter(created_at__lt=cutoff).values_list("number", flat=True).first() or 0
    retired = Document.objects.filter(removed_in__lte=old)
    while ids := list(Chunk.objects.filter(document__in=retired).values_list("pk", flat=True)[:GROUP]):
        Chunk.objects.filter(pk__in=ids).delete()
    retired.filter(deleted_at=None).delete()  # a deleted one keeps its name, so that reading again cannot revive it
    Embedding.objects.exclude(Exists(Chunk.objects.filter(digest=OuterRef("digest")))).delete()
    Embedding.objects.exclude(model=settings.REMIT_EMBEDDING_MODEL).delete()
    indexes.forget_the_past()
    _purge_originals(Upload.objects.filter(batch__created_at__lt=cutoff, batch__status=Batch.Status.DONE))


def _purge_originals(uploads: QuerySet[Upload]) -> None:
    unused = uploads.exclude(file="").exclude(Exists(Chunk.objects.filter(document__upload=OuterRef("pk"))))
    for number, name in unused.values_list("pk", "file"):
        Upload.objects.filter(pk=number).update(file="")
        if not Upload.objects.filter(file=name).exists():
            default_storage.delete(name)
