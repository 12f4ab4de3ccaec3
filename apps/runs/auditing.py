"""What sessions put in the audit log: approvals, denials and writes."""

from typing import Any

from apps.audit.actor import REMIT, Actor
from apps.audit.log import record
from apps.runs.models import Denial, Question, Session, Step
from apps.runs.models.fields import storable
from apps.runs.revisions import policy_numbered
from remit.capabilities.context import mask


def record_decision(question: Question, state: str, actor: Actor = REMIT) -> None:
    if question.kind == "approval":
        controller = "" if " " in question.action else question.action  # else a request's method and path
        spec = policy_numbered(question.session.revision).controllers.get(controller)
        values = mask(question.values, spec.masked if spec else ())
        details = {"target": question.action, "values": values, "approver_role": question.approver_role}
        _record(f"approval.{state}", question.session, controller, question.system, actor=actor, **details)


def record_denial(denial: Denial) -> None:
    details = {"reason": storable(denial.reason), "target": storable(denial.target)}
    _record(f"{denial.kind}.denied", denial.session, denial.controller, denial.system, **details)


def record_write(step: Step) -> None:
    """A write is logged before it leaves. A controller's is logged again with how it went."""
    if step.kind == Step.Kind.INTENT:
        action = "write.started"
    elif step.writes and step.kind in (Step.Kind.CALL, Step.Kind.REQUEST) and (not step.error or _had_started(step)):
        action = "write.failed" if step.error else "write.executed"
    else:
        return
    details: dict[str, Any] = {"target": storable(step.action), "step": step.pk, "error": step.error}
    _record(action, step.session, step.controller, step.system, **details)


def _had_started(step: Step) -> bool:
    """A call that was refused, or had bad input, also ends with an error, but sent nothing."""
    earlier = step.exchange.steps.filter(action=step.action, pk__lt=step.pk, kind__in=[Step.Kind.INTENT, step.kind])
    return earlier.values_list("kind", flat=True).last() == Step.Kind.INTENT


def _record(action: str, session: Session, controller: str, system: str, /, **details: Any) -> None:
    record(
        action,
        actor=details.pop("actor", None) or Actor(session.person),
        subject=f"controller:{storable(controller)}" if controller else f"system:{system}",
        session=str(session.pk),
        person=session.person,
        system=system,
        revision=session.revision,
        content_hash=session.content_hash,
        **details,
    )
