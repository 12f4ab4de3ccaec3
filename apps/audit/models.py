from typing import Any

from django.db import models
from django.utils.translation import gettext_lazy as _

from remit.policy.schema import digest

FLAGGED = ("change.overridden", "account.self_granted")  # where one person stood in for two
SEARCHED = ("actor", "action", "subject", "reason", "details")


def seal_of(entry: Any) -> str:
    """Of an entry, or of a row with its fields."""
    at = entry.at.isoformat(timespec="microseconds")
    return digest(
        [entry.previous, entry.number, at, entry.actor, entry.action, entry.subject, entry.reason, entry.details]
    )


class Entry(models.Model):
    """One line of the log. Names are copied in, so that it outlives what they name."""

    number = models.PositiveBigIntegerField(_("number"), primary_key=True)
    at = models.DateTimeField(_("time"))
    actor = models.CharField(_("actor"), max_length=200)
    action = models.CharField(_("action"), max_length=60)
    subject = models.CharField(_("subject"), max_length=300)
    reason = models.TextField(_("reason"), blank=True)
    details = models.TextField(_("details"))  # JSON, kept as text so that no database rewrites what was hashed
    previous = models.CharField(_("previous seal"), max_length=64)
    seal = models.CharField(_("seal"), max_length=64)

    class Meta:
        ordering = ["-number"]
        verbose_name = _("audit entry")
        verbose_name_plural = _("audit log")
        indexes = [
            models.Index(fields=[by, "number"], name=f"entries_by_{by}") for by in ("action", "actor", "subject")
        ]

    def __str__(self) -> str:
        return f"#{self.number} {self.action}"

    @property
    def flagged(self) -> bool:
        return self.action in FLAGGED


class Stretch(models.Model):
    """The times and the distinct words of a run of entries."""

    number = models.PositiveIntegerField(primary_key=True)
    earliest = models.DateTimeField()
    latest = models.DateTimeField()
    words = models.TextField()

    class Meta:
        ordering = ["number"]

    def __str__(self) -> str:
        return str(self.number)


class Head(models.Model):
    """The one row that says where the log ends. Without it, a log that lost its last entries would still add up."""

    number = models.PositiveBigIntegerField()
    seal = models.CharField(max_length=64)

    def __str__(self) -> str:
        return f"{self.number}:{self.seal}"
