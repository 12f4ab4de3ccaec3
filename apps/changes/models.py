from django.db import models
from django.utils.translation import gettext_lazy as _

from apps.registry.models import Release, Revision


class Review(models.Model):
    """One word on a change request. It counts only for that content, against the release that was then live."""

    class Kind(models.TextChoices):
        ASKED = "asked", _("Asked for a review")
        APPROVED = "approved", _("Approved")
        DECLINED = "declined", _("Declined")

    base = models.ForeignKey(Release, models.PROTECT, null=True, related_name="+")
    revision = models.ForeignKey(Revision, models.PROTECT, related_name="+")
    content_hash = models.CharField(max_length=64)
    kind = models.CharField(max_length=10, choices=Kind)
    actor = models.CharField(max_length=200)
    comment = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"{self.actor} {self.kind} #{self.revision_id}"


class Clearance(models.Model):
    """On what grounds a release was made. One that was published from the command line has none."""

    class Kind(models.TextChoices):
        APPROVED = "approved", _("Approved")
        NARROWING = "narrowing", _("Needed no review")
        OVERRIDE = "override", _("Override")
        ROLLBACK = "rollback", _("Rollback")

    release = models.OneToOneField(Release, models.PROTECT, primary_key=True, related_name="clearance")
    kind = models.CharField(max_length=10, choices=Kind)
    approver = models.CharField(max_length=200, blank=True)

    def __str__(self) -> str:
        return self.kind


class Takeback(models.Model):
    """A save that only took others back, and so makes nobody an author."""

    revision = models.OneToOneField(Revision, models.PROTECT, primary_key=True, related_name="takeback")
    rollback = models.ForeignKey(Release, models.PROTECT, null=True, related_name="+")  # that it was part of

    def __str__(self) -> str:
        return f"#{self.pk}"


class Examined(models.Model):
    """A revision whose turns have been worked out."""

    revision = models.OneToOneField(Revision, models.PROTECT, primary_key=True, related_name="+")

    def __str__(self) -> str:
        return f"#{self.pk}"


class Turn(models.Model):
    """What one revision did to who holds one controller or workflow in one system."""

    revision = models.ForeignKey(Revision, models.PROTECT, related_name="+")
    system = models.CharField(max_length=100)
    controller = models.CharField(max_length=100)
    switched = models.BooleanField(null=True)  # on, off or neither
    gained = models.JSONField(default=list)  # roles; "*" is everyone
    lost = models.JSONField(default=list)

    class Meta:
        ordering = ["-revision_id", "system"]
        indexes = [models.Index(fields=["controller", "-revision"])]

    def __str__(self) -> str:
        return f"#{self.revision_id} {self.controller}"


class Checkpoint(models.Model):
    """A head of the audit log that goes to Git. It is kept here too, so that every worker writes the same commit."""

    number = models.PositiveBigIntegerField(primary_key=True)
    seal = models.CharField(max_length=64)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["number"]

    def __str__(self) -> str:
        return f"{self.number}:{self.seal}"


class Mirror(models.Model):
    """The one row that says how the last attempt to update Git went."""

    revision = models.PositiveIntegerField(default=0)  # the last that was committed
    entry = models.PositiveBigIntegerField(default=0)  # the last audit head that was committed
    pushed = models.CharField(max_length=64, blank=True)  # a digest of the remote, and of what it was last sent
    pushed_at = models.DateTimeField(null=True)
    error = models.TextField(blank=True)
    failing_since = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.error or f"#{self.revision}"

    @classmethod
    def state(cls) -> "Mirror":
        return cls.objects.first() or cls(pk=1)
