from django.db import models
from django.utils.translation import gettext_lazy as _


class Halt(models.Model):
    """A kill switch that is on. Its past is in the audit log."""

    class Kind(models.TextChoices):
        CONTROLLER = "controller", _("Controller")
        SYSTEM = "system", _("System")
        PERSON = "person", _("Person")

    kind = models.CharField(_("kind"), max_length=12, choices=Kind)
    key = models.CharField(_("name"), max_length=150)
    actor = models.CharField(_("stopped by"), max_length=200)
    reason = models.TextField(_("reason"))
    created_at = models.DateTimeField(_("since"), auto_now_add=True)

    class Meta:
        ordering = ["-id"]
        verbose_name = _("kill switch")
        verbose_name_plural = _("kill switches")
        constraints = [models.UniqueConstraint(fields=["kind", "key"], name="one_halt_for_each_thing")]

    def __str__(self) -> str:
        return f"{self.kind}:{self.key}"
