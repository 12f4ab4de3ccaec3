"""The kill switch. It needs no release, and reaches sessions that are already running."""

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from apps.accounts.actions import find_user
from apps.audit.actor import Actor, Duty
from apps.audit.log import record
from apps.registry import serving
from apps.runs.ending import end_early
from apps.runs.models import BUSY, UNDER_WAY, Halt, Question, Session, Status
from apps.runs.revisions import policy_numbered
from remit.errors import Conflict, Refused
from remit.language import Reason
from remit.policy.compiled import Policy


@transaction.atomic
def halt(kind: str, key: str, *, actor: Actor, reason: str) -> Halt:
    actor.require(Duty.APPROVER)
    if not reason.strip():
        raise Refused(_("Give a reason."))
    _require_known(kind, key)
    switch, created = Halt.objects.get_or_create(kind=kind, key=key, defaults={"actor": actor.name, "reason": reason})
    if not created:
        raise Conflict(_("{key} is already stopped.").format(key=key))
    why = Reason("{name} used the kill switch on {key}: {reason}", name=actor.name, key=key, reason=reason)
    stopped = list(_caught_by(switch).select_for_update().values_list("pk", flat=True))
    for pk in stopped:
        end_early(Session.objects.filter(pk=pk), Status.STOPPED, why)
    record("halt.set", actor=actor, subject=str(switch), reason=reason, sessions=stopped)
    return switch


@transaction.atomic
def lift(switch: Halt, *, actor: Actor, reason: str = "") -> None:
    actor.require(Duty.APPROVER)
    if Halt.objects.filter(pk=switch.pk).delete()[0]:
        record("halt.lifted", actor=actor, subject=str(switch), reason=reason)


def known_keys(policy: Policy) -> dict[str, list[str]]:
    return {
        Halt.Kind.SYSTEM: list(policy.systems),
        Halt.Kind.CONTROLLER: [*policy.controllers, *policy.config.workflows],
    }


def _caught_by(switch: Halt) -> QuerySet[Session]:
    """The sessions that end at once. All others meet the switch at the gate, before their next step or write."""
    if switch.kind == Halt.Kind.PERSON:
        return Session.objects.filter(person=switch.key, status__in=BUSY)
    if switch.kind == Halt.Kind.SYSTEM:
        return Session.objects.filter(system=switch.key, status__in=UNDER_WAY)
    asking = Question.objects.filter(state=Question.State.OPEN, action=switch.key)
    return Session.objects.filter(pk__in=asking.values("session"))


def _require_known(kind: str, key: str) -> None:
    """A misspelt switch would stop nothing, while looking as if it did."""
    if kind not in Halt.Kind.values:
        raise Refused(_("Choose one of: {options}.").format(options=", ".join(Halt.Kind.values)))
    if kind == Halt.Kind.PERSON:
        find_user(key)
        return
    in_use = Session.objects.filter(status__in=BUSY).order_by().values_list("revision", flat=True).distinct()
    policies = [*map(serving.policy_of, (serving.live_revision(), serving.draft_revision()))]
    if not any(key in known_keys(policy)[kind] for policy in (*policies, *map(policy_numbered, in_use))):
        raise Refused(_('There is no {kind} called "{key}".').format(kind=Halt.Kind(kind).label.lower(), key=key))
