"""A session, and the requests that it is made of. The session's row is the job."""

import uuid

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from apps.runs.models.fields import AnyText, OrderedJSON


class Status(models.TextChoices):
    QUEUED = "queued", _("Queued")
    RUNNING = "running", _("Running")
    WAITING = "waiting", _("Waiting")
    DONE = "done", _("Done")
    FAILED = "failed", _("Failed")
    STOPPED = "stopped", _("Stopped")
    INTERRUPTED = "interrupted", _("Interrupted")


UNDER_WAY = (Status.RUNNING, Status.WAITING)
BUSY = (Status.QUEUED, *UNDER_WAY)


class Outcome(models.TextChoices):
    """Blank until the request has ended."""

    ANSWERED = "answered", _("Answered")
    UNANSWERED = "unanswered", _("Not answered")


class Session(models.Model):
    """Its status, outcome, roles and end are those of its latest request. Its id is the trace's request id."""

    id = models.UUIDField(_("request id"), primary_key=True, default=uuid.uuid4, editable=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="sessions")
    person = models.CharField(_("person"), max_length=150)
    roles = models.JSONField(_("roles"), default=list)
    revision = models.PositiveIntegerField(_("revision"), null=True)  # its number; None before the first release
    content_hash = models.CharField(_("content hash"), max_length=64, blank=True)
    task = AnyText(_("task"))  # the first request
    system = models.CharField(_("system"), max_length=100, blank=True)  # the last one that it was in
    status = models.CharField(_("status"), max_length=12, choices=Status, default=Status.QUEUED)
    outcome = models.CharField(_("outcome"), max_length=12, choices=Outcome, blank=True)
    helpful = models.BooleanField(_("helpful"), null=True)
    paused = models.BooleanField(_("paused"), default=False)
    prompt_tokens = models.PositiveBigIntegerField(_("prompt tokens"), default=0)
    completion_tokens = models.PositiveBigIntegerField(_("completion tokens"), default=0)
    cost = models.FloatField(_("cost"), default=0)
    background_denials = models.PositiveIntegerField(_("blocked background requests"), default=0)
    memory = OrderedJSON(default=dict)
    holder = models.CharField(max_length=100, blank=True)  # the claim of the worker that runs it or keeps its browser
    heartbeat_at = models.DateTimeField(null=True)
    queued_at = models.DateTimeField(default=timezone.now)
    created_at = models.DateTimeField(_("started"), default=timezone.now, db_index=True)
    ended_at = models.DateTimeField(_("ended"), null=True, db_index=True)

    class Meta:
        ordering = ["-created_at"]
        verbose_name = _("session")
        verbose_name_plural = _("sessions")
        indexes = [
            models.Index(fields=["status", "queued_at"]),
            models.Index(fields=["status", "-created_at"]),
            models.Index(fields=["user", "-created_at"]),
            models.Index(fields=["person", "-created_at"]),
            models.Index(fields=["system", "-created_at"]),
            models.Index(fields=["revision", "ended_at"]),
            models.Index(fields=["heartbeat_at"]),
        ]

    def __str__(self) -> str:
        return str(self.task)[:80]

    @property
    def busy(self) -> bool:
        return self.status in BUSY


class Exchange(models.Model):
    """One request and its answer. If it did not end as `done`, the answer says why."""

    session = models.ForeignKey(Session, models.CASCADE, related_name="exchanges")
    number = models.PositiveIntegerField()
    task = AnyText(_("task"))
    url = AnyText(_("start page"), blank=True)
    roles = models.JSONField(_("roles"), default=list)
    language = models.CharField(max_length=10, blank=True)
    status = models.CharField(_("status"), max_length=12, choices=Status, blank=True)  # blank until it has ended
    outcome = models.CharField(_("outcome"), max_length=12, choices=Outcome, blank=True)
    answer = AnyText(_("answer"), blank=True)
    table = OrderedJSON(default=list)
    passages = OrderedJSON(default=list)
    created_at = models.DateTimeField(default=timezone.now)
    ended_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["session", "number"], name="one_exchange_for_each_number")]

    def __str__(self) -> str:
        return str(self.task)[:80]

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(column for row in self.table for column in row))
