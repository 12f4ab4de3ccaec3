"""One scoring of the cases against a revision, and the work that can follow it."""

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from apps.evals.models.jobs import Job, State
from apps.registry.models import Revision


class Trigger(models.TextChoices):
    REVISION = "revision", _("A new revision")
    KNOWLEDGE = "knowledge", _("A knowledge change")
    RELEASE = "release", _("A release")
    WEEKLY = "weekly", _("The weekly schedule")
    MANUAL = "manual", _("On demand")


class Depth(models.TextChoices):
    QUICK = "quick", _("Quick")
    FULL = "full", _("Full")


class Run(Job):
    name = models.CharField(max_length=100, unique=True, null=True, blank=True)  # for what must be scored only once
    trigger = models.CharField(_("started by"), max_length=12, choices=Trigger)
    depth = models.CharField(_("depth"), max_length=8, choices=Depth, default=Depth.QUICK)
    actor = models.CharField(_("who"), max_length=200)
    reason = models.TextField(_("why"), blank=True)
    happened_at = models.DateTimeField(_("time"), default=timezone.now, db_index=True)  # of the change, or the slot
    finished_at = models.DateTimeField(_("finished"), null=True)

    revision = models.ForeignKey(Revision, models.PROTECT, null=True, related_name="+", verbose_name=_("revision"))
    knowledge = models.PositiveIntegerField(_("knowledge version"), null=True)  # 0 is before any
    suite = models.CharField(_("suite"), max_length=100, blank=True)  # blank: every suite
    repeats = models.PositiveSmallIntegerField(_("repeats"), default=1)
    flat = models.BooleanField(_("flat baseline"), default=False)
    decider = models.CharField(_("decided by"), max_length=300, blank=True)  # the models' names; blank: the planner
    cases_digest = models.CharField(_("cases"), max_length=64, blank=True)

    # A quick run scores its baseline too. A full run only borrows its cases, and is compared with `previous`.
    baseline = models.ForeignKey(Revision, models.PROTECT, null=True, related_name="+")
    baseline_knowledge = models.PositiveIntegerField(null=True)
    previous = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")

    metrics = models.JSONField(default=dict)
    sizes = models.JSONField(default=dict)  # how many cases measure each metric
    counts = models.JSONField(default=dict)  # of cases: total, passed, failed, flaky, error, broke, fixed
    systems = models.JSONField(default=dict)
    leaks = models.JSONField(default=list)
    dangerous = models.JSONField(default=list)  # "suite/key" of the dangerous cases that did not pass
    deltas = models.JSONField(null=True)
    verdict = models.CharField(_("verdict"), max_length=8, blank=True)
    sound = models.BooleanField(default=False)  # done, on every suite, with cases and no error: fit for the dashboard

    class Meta:
        ordering = ["-happened_at", "-pk"]
        verbose_name = _("eval run")
        verbose_name_plural = _("eval runs")
        indexes = [
            models.Index(fields=["trigger", "-happened_at"]),
            models.Index(fields=["depth", "-happened_at", "-id"], name="runs_by_depth"),
            models.Index(fields=["revision", "depth", "-happened_at", "-id"], name="runs_by_revision"),
            models.Index(fields=["verdict", "-happened_at"]),
        ]

    def __str__(self) -> str:
        return _("Run {number}").format(number=self.pk)

    def get_absolute_url(self) -> str:
        return reverse("eval-run", args=[self.pk])

    @property
    def title(self) -> str:
        if self.trigger == Trigger.KNOWLEDGE:
            return _("Knowledge version {number}").format(number=self.knowledge)
        if self.trigger == Trigger.REVISION:
            return _("Revision {number}").format(number=self.revision_id)
        return str(_("Weekly run") if self.trigger == Trigger.WEEKLY else self)

    @property
    def is_change(self) -> bool:
        return self.trigger in (Trigger.REVISION, Trigger.KNOWLEDGE)

    @property
    def regressed(self) -> bool:
        """A clear fall. A quick run has no chance in it, so there one case that broke is enough."""
        return self.verdict == "worse" or (self.depth == Depth.QUICK and bool(self.counts.get("broke")))

    @property
    def erred(self) -> bool:
        return self.state == State.FAILED or bool(self.counts.get("error"))


class Inquiry(Job):
    """The search for what made a weekly run fall."""

    run = models.OneToOneField(Run, models.CASCADE, related_name="inquiry")
    # For each case tried again: {case, run: the change's own run} or {case, unexplained: why not}.
    answers = models.JSONField(default=list)

    def __str__(self) -> str:
        return str(self.run)


class Notice(Job):
    """One message about a run, on one channel."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="notices")
    channel = models.CharField(max_length=8, choices=[("email", _("Email")), ("webhook", _("Webhook"))])

    def __str__(self) -> str:
        return f"{self.run}: {self.channel}"
