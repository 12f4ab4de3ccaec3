"""What every piece of background work has. The row is the job, and a queue message only wakes a worker."""

from django.db import models
from django.utils.translation import gettext_lazy as _


class State(models.TextChoices):
    QUEUED = "queued", _("Queued")
    RUNNING = "running", _("Running")
    FANNED_OUT = "fanned_out", _("Running cases")
    DONE = "done", _("Done")
    FAILED = "failed", _("Error")
    CANCELLED = "cancelled", _("Cancelled")
    MISSED = "missed", _("Missed")


OPEN = (State.QUEUED, State.RUNNING, State.FANNED_OUT)


class Job(models.Model):
    state = models.CharField(_("state"), max_length=12, choices=State, default=State.QUEUED, db_index=True)
    attempts = models.PositiveSmallIntegerField(default=0)  # also tells one worker's claim from the next one's
    touched_at = models.DateTimeField(null=True)  # the last heartbeat, or when the last attempt failed
    error = models.TextField(_("error"), blank=True)

    class Meta:
        abstract = True

    @property
    def is_open(self) -> bool:
        return self.state in OPEN
