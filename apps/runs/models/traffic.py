from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from apps.runs.models.fields import AnyText, OrderedJSON


class TrafficShape(models.Model):
    """All the refused or unclaimed requests that one rule would cover."""

    digest = models.CharField(max_length=64, unique=True)
    method = AnyText(_("method"), max_length=20)
    origin = AnyText(_("origin"), max_length=300)
    path = AnyText(_("path"), max_length=1000)  # a pattern, with "*" for each id
    operation = OrderedJSON(default=dict)  # the fields that say what the request does, with their values
    field_names = OrderedJSON(default=list)
    system = models.CharField(_("system"), max_length=100, blank=True)  # where it was going
    on_screen = models.CharField(_("system on screen"), max_length=100, blank=True)
    seen = models.PositiveBigIntegerField(_("seen"), default=0)
    refused = models.PositiveBigIntegerField(_("refused"), default=0)
    settled = models.CharField(max_length=12, blank=True)  # what an editor made of it
    settled_in = models.PositiveIntegerField(null=True)  # the revision that holds the rule
    last_seen_at = models.DateTimeField(_("last seen"), default=timezone.now, db_index=True)

    class Meta:
        ordering = ["-last_seen_at"]
        verbose_name = _("request shape")
        verbose_name_plural = _("request shapes")

    def __str__(self) -> str:
        return f"{self.method} {self.origin}{self.path}"

    @property
    def owner(self) -> str:
        """The system that a rule about it would belong to."""
        return self.system or self.on_screen
