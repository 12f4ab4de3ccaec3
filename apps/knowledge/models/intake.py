"""Files on their way in. A batch's row is the job that indexes them."""

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _


class Batch(models.Model):
    class Status(models.TextChoices):
        QUEUED = "queued", _("Waiting")
        RUNNING = "running", _("Indexing")
        DONE = "done", _("Finished")

    collection = models.CharField(_("collection"), max_length=100)
    actor = models.CharField(_("by"), max_length=200)
    reason = models.TextField(_("reason"))
    metadata = models.JSONField(default=dict)
    created_at = models.DateTimeField(_("when"), auto_now_add=True)
    # When its files were handed in. It overrides no document that was added or deleted since.
    received_at = models.DateTimeField(default=timezone.now)
    status = models.CharField(_("status"), max_length=10, choices=Status, default=Status.QUEUED, db_index=True)
    attempt = models.PositiveIntegerField(default=0)  # whoever raised it last holds the job
    crashes = models.PositiveIntegerField(default=0)
    heartbeat = models.DateTimeField(default=timezone.now)
    delay = models.TextField(blank=True)  # why it is waiting to try again
    version = models.ForeignKey("KnowledgeVersion", models.PROTECT, null=True, related_name="+")

    class Meta:
        ordering = ["-pk"]
        verbose_name = _("upload")
        verbose_name_plural = _("uploads")

    def __str__(self) -> str:
        return gettext("Upload {number} to {collection}").format(number=self.pk, collection=self.collection)

    def held(self) -> models.QuerySet["Batch"]:
        """Its row, for as long as this attempt holds the job."""
        return Batch.objects.filter(pk=self.pk, attempt=self.attempt, status=Batch.Status.RUNNING)


class Upload(models.Model):
    """One file, and the original that is kept of it."""

    class Status(models.TextChoices):
        WAITING = "waiting", _("Waiting")
        INDEXING = "indexing", _("Indexing")
        INDEXED = "indexed", _("Indexed")
        UNCHANGED = "unchanged", _("Unchanged")
        FAILED = "failed", _("Failed")
        CANCELLED = "cancelled", _("Cancelled")

    batch = models.ForeignKey(Batch, models.CASCADE, related_name="uploads")
    name = models.CharField(_("file"), max_length=300)
    file = models.FileField(blank=True, db_index=True)
    encoding = models.CharField(_("encoding"), max_length=40, blank=True)
    status = models.CharField(_("status"), max_length=10, choices=Status, default=Status.WAITING)
    error = models.TextField(blank=True)
    passages = models.PositiveIntegerField(default=0)
    passages_done = models.PositiveIntegerField(default=0)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name


PENDING = (Upload.Status.WAITING, Upload.Status.INDEXING)
