"""What sessions ask of people."""

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from apps.runs.models.fields import AnyText, OrderedJSON
from apps.runs.models.sessions import Exchange, Session


class Question(models.Model):
    """A stored `remit.agent.ports.Question`. It leaves the state `open` once, by a conditional UPDATE."""

    class State(models.TextChoices):
        OPEN = "open", _("Waiting")
        APPROVED = "approved", _("Approved")
        ANSWERED = "answered", _("Answered")
        REFUSED = "refused", _("Refused")
        EXPIRED = "expired", _("Not answered")

    session = models.ForeignKey(Session, models.CASCADE, related_name="questions", verbose_name=_("session"))
    exchange = models.ForeignKey(Exchange, models.CASCADE, related_name="questions")
    kind = models.CharField(_("kind"), max_length=12)
    text = AnyText(_("question"))
    system = models.CharField(_("system"), max_length=100, blank=True)
    action = AnyText(_("action"), blank=True)
    values = OrderedJSON(_("values"), default=dict)
    options = OrderedJSON(default=dict)
    approver_role = models.CharField(_("approving role"), max_length=100, blank=True)
    state = models.CharField(_("state"), max_length=12, choices=State, default=State.OPEN, db_index=True)
    reply = AnyText(_("reply"), blank=True)
    answered_by = models.CharField(_("answered by"), max_length=150, blank=True, db_index=True)
    answered_at = models.DateTimeField(_("answered"), null=True)
    created_at = models.DateTimeField(_("asked"), default=timezone.now)
    expires_at = models.DateTimeField(_("expires"))

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return str(self.text)[:80]


class ApprovalManager(models.Manager["Approval"]):
    def get_queryset(self) -> models.QuerySet["Approval"]:
        return super().get_queryset().filter(kind="approval")


class Approval(Question):
    """The questions that ask leave for one exact action."""

    objects = ApprovalManager()  # type: ignore[misc]

    class Meta:
        proxy = True
        verbose_name = _("approval")
        verbose_name_plural = _("approvals")
