"""Revisions, the content that they share, and their releases. None of these rows ever changes."""

from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _


class Blob(models.Model):
    """A text, stored once under its hash."""

    digest = models.CharField(max_length=64, primary_key=True)
    text = models.TextField()
    in_pieces = models.BooleanField(default=False)  # then `text` lists the digests of its pieces

    def __str__(self) -> str:
        return self.digest


class Revision(models.Model):
    number = models.PositiveIntegerField(_("revision"), primary_key=True)
    parent = models.OneToOneField("self", models.PROTECT, null=True, related_name="child", verbose_name=_("follows"))
    content_hash = models.CharField(_("content hash"), max_length=64, db_index=True)
    actor = models.CharField(_("author"), max_length=200, db_index=True)
    reason = models.TextField(_("reason"))
    summary = models.CharField(_("changed"), max_length=400, blank=True)  # the first few keys
    imported = models.BooleanField(_("imported"), default=False, db_index=True)
    created_at = models.DateTimeField(_("time"), auto_now_add=True, db_index=True)

    class Meta:
        ordering = ["-number"]
        verbose_name = _("revision")
        verbose_name_plural = _("revisions")

    def __str__(self) -> str:
        return f"#{self.number}"

    def get_absolute_url(self) -> str:
        return reverse("admin:registry_revision_change", args=[self.number])


class Release(models.Model):
    """The newest release to everyone is live. A newer one with a smaller share is a gradual release."""

    revision = models.ForeignKey(Revision, models.PROTECT, related_name="releases", verbose_name=_("revision"))
    share = models.PositiveSmallIntegerField(_("share of people"), default=100)
    actor = models.CharField(_("released by"), max_length=200)
    reason = models.TextField(_("reason"))
    reviewed = models.BooleanField(_("reviewed"), default=False)
    created_at = models.DateTimeField(_("time"), auto_now_add=True, db_index=True)

    class Meta:
        ordering = ["-pk"]
        verbose_name = _("release")
        verbose_name_plural = _("releases")

    def __str__(self) -> str:
        return f"#{self.revision_id} ({self.share}%)"
