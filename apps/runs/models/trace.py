"""What a session did, and what it was refused."""

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from apps.runs.models.fields import AnyText, OrderedJSON
from apps.runs.models.sessions import Exchange, Session


class Step(models.Model):
    """A stored `remit.agent.ports.Step`. The person and revision are copied in, so that filters need no join."""

    class Kind(models.TextChoices):
        ROUTE = "route", _("Placed the page")
        RETRIEVE = "retrieve", _("Searched knowledge")
        DECIDE = "decide", _("Decided")
        INTENT = "intent", _("About to write")
        CALL = "call", _("Called a controller")
        BROWSER = "browser", _("Used the page")
        REQUEST = "request", _("The page sent a request")
        SIGN_IN = "sign_in", _("Signed in")

    class Verdict(models.TextChoices):
        ALLOW = "allow", _("Allowed")
        ASK = "ask", _("Needs approval")
        DENY = "deny", _("Refused")

    session = models.ForeignKey(Session, models.CASCADE, related_name="steps", verbose_name=_("session"))
    exchange = models.ForeignKey(Exchange, models.CASCADE, related_name="steps")
    person = models.CharField(_("person"), max_length=150)
    revision = models.PositiveIntegerField(_("revision"), null=True)
    kind = models.CharField(_("kind"), max_length=12, choices=Kind)
    system = models.CharField(_("system"), max_length=100, blank=True)
    url = AnyText(_("page"), blank=True)
    action = AnyText(_("action"), blank=True)
    controller = AnyText(_("controller"), max_length=100, blank=True)  # a controller's or workflow's key
    version = AnyText(_("version"), blank=True)
    input = OrderedJSON(_("input"), default=None)
    output = OrderedJSON(_("output"), default=None)
    error = models.CharField(_("error code"), max_length=40, blank=True)
    message = AnyText(_("message"), blank=True)
    verdict = models.CharField(_("verdict"), max_length=5, choices=Verdict, blank=True)
    writes = models.BooleanField(_("writes"), default=False)
    milliseconds = models.FloatField(_("time (ms)"), default=0)
    prompt_tokens = models.PositiveIntegerField(_("prompt tokens"), default=0)
    completion_tokens = models.PositiveIntegerField(_("completion tokens"), default=0)
    cost = models.FloatField(_("cost"), default=0)
    screenshot = models.FileField(_("screenshot"), blank=True)
    created_at = models.DateTimeField(_("time"), default=timezone.now, db_index=True)

    class Meta:
        ordering = ["id"]
        verbose_name = _("step")
        verbose_name_plural = _("steps")
        indexes = [
            models.Index(fields=["controller", "id"]),
            models.Index(fields=["system", "id"]),
            models.Index(fields=["person", "id"]),
            models.Index(fields=["revision", "id"]),
            models.Index(fields=["error", "id"]),
            models.Index(fields=["kind", "id"], name="steps_by_kind"),
            # Failure rates, by period or by revision, are answered from these two alone.
            models.Index(fields=["kind", "created_at", "controller", "error", "verdict"]),
            models.Index(fields=["kind", "revision", "error", "verdict"]),
            models.Index(fields=["created_at"], condition=~models.Q(screenshot=""), name="steps_with_screenshots"),
        ]

    def __str__(self) -> str:
        return f"{self.kind} {self.action}".strip()


class Denial(models.Model):
    """A call that the gate refused, or a request that the guard refused."""

    session = models.ForeignKey(Session, models.CASCADE, related_name="denials", verbose_name=_("session"))
    exchange = models.ForeignKey(Exchange, models.CASCADE, related_name="denials")
    kind = models.CharField(_("kind"), max_length=12, choices=[("call", _("Call")), ("request", _("Request"))])
    target = AnyText(_("target"))
    reason = AnyText(_("reason"))
    system = models.CharField(_("system"), max_length=100, blank=True, db_index=True)
    controller = AnyText(_("controller"), max_length=100, blank=True, db_index=True)
    created_at = models.DateTimeField(_("time"), default=timezone.now, db_index=True)

    class Meta:
        ordering = ["id"]
        verbose_name = _("denial")
        verbose_name_plural = _("denials")

    def __str__(self) -> str:
        return str(self.target)[:80]
