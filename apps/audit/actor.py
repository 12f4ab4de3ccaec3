"""Who is acting. Every write takes one, so that none is anonymous."""

from dataclasses import dataclass

from django.db import models
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from remit.errors import Forbidden


class Duty(models.TextChoices):
    EDITOR = "editor", gettext_lazy("Editor")
    APPROVER = "approver", gettext_lazy("Approver")
    AUDITOR = "auditor", gettext_lazy("Auditor")


@dataclass(frozen=True)
class Actor:
    name: str
    duties: frozenset[str] = frozenset()
    administrator: bool = False  # has every duty, and manages accounts
    systems: frozenset[str] | None = None  # an editor's own systems; None is all of them
    user_id: int | None = None

    def has(self, *duties: str) -> bool:
        """Whether the actor has any of these duties."""
        return self.administrator or not self.duties.isdisjoint(duties)

    def require(self, *duties: str) -> None:
        if not self.has(*duties):
            names = " / ".join(str(Duty(duty).label) for duty in duties) or _("Administrator")
            raise Forbidden(_("This needs the duty: {duties}.").format(duties=names))

    def may_edit(self, system: str | None) -> bool:
        """None stands for what belongs to no one system."""
        return self.administrator or (self.has(Duty.EDITOR) and (self.systems is None or system in self.systems))


# For what Remit does by itself, such as a scheduled eval or an automatic rollback. No account name has a colon.
REMIT = Actor("system:remit", administrator=True)
