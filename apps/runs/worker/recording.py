"""Stores what the engine reports."""

from dataclasses import asdict
from uuid import uuid4

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext as _

from apps.runs import auditing
from apps.runs.models import Denial, Session, Step
from apps.runs.worker.claims import Claim
from remit.agent import ports
from remit.policy.compiled import Policy


def no_longer_live() -> ports.Stopped:
    return ports.Stopped(_("This session was stopped."))


def store_step(claim: Claim, policy: Policy, step: ports.Step, memory: ports.Memory) -> None:
    row = _row(claim, policy, step)
    with transaction.atomic():
        # The same row lock ends a session. So a write is either on record when it ends, or never starts.
        if step.kind == "intent" and not claim.live.update(memory=asdict(memory)):
            raise no_longer_live()
        _add_up(claim, row)
        row.save(force_insert=True)
        auditing.record_write(row)


@transaction.atomic
def store_denial(claim: Claim, denial: ports.Denial) -> None:
    claim.held.select_for_update().exists()  # the session is always locked before the audit log
    row = Denial.objects.create(
        session=claim.session,
        exchange=claim.exchange,
        kind=denial.kind,
        target=denial.target,
        reason=denial.reason,
        system=denial.system or "",
        controller=denial.controller or "",
    )
    auditing.record_denial(row)


def count_background_denials(claim: Claim, count: int) -> None:
    Session.objects.filter(pk=claim.session.pk).update(background_denials=F("background_denials") + count)


def _row(claim: Claim, policy: Policy, step: ports.Step) -> Step:
    session = claim.session
    names_controller = step.kind == "call" or (step.kind in ("intent", "request") and step.action in policy.controllers)
    return Step(
        **vars(step) | {"system": step.system or "", "screenshot": _store_picture(step.screenshot)},
        session=session,
        exchange=claim.exchange,
        person=session.person,
        revision=session.revision,
        controller=step.action if names_controller else "",
        cost=_cost(policy, step),
    )


def _store_picture(jpeg: bytes | None) -> str:
    if not jpeg:
        return ""
    return default_storage.save(f"screenshots/{timezone.now():%Y-%m-%d}/{uuid4().hex}.jpg", ContentFile(jpeg))


def _cost(policy: Policy, step: ports.Step) -> float:
    model = policy.model_for(step.system) if step.prompt_tokens or step.completion_tokens else None
    if model is None:
        return 0
    return (step.prompt_tokens * model.input_price + step.completion_tokens * model.output_price) / 1_000_000


def _add_up(claim: Claim, row: Step) -> None:
    Session.objects.filter(pk=claim.session.pk).update(
        prompt_tokens=F("prompt_tokens") + row.prompt_tokens,
        completion_tokens=F("completion_tokens") + row.completion_tokens,
        cost=F("cost") + row.cost,
        system=row.system or F("system"),
    )
