"""Starts, repeats and cancels runs, and changes targets, the schedule and who is told."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from apps.accounts.encryption import encrypt
from apps.accounts.models import User
from apps.audit.actor import Actor, Duty
from apps.audit.log import record
from apps.evals import clearance, jobs, queueing
from apps.evals.cases import entries_of
from apps.evals.models import OPEN, Depth, Run, Setup, State, Trigger
from apps.registry.models import Release, Revision
from apps.registry.serving import live_revision, policy_of
from remit.errors import Conflict, Forbidden, Refused

MAX_REPEATS = 20
_SCHEDULE = {"weekly", "weekday", "at", "zone"}


@transaction.atomic
def request_run(
    *,
    actor: Actor,
    revision: Revision | None = None,
    against: Revision | None = None,
    suite: str = "",
    depth: str = Depth.QUICK,
    repeats: int = 1,
    flat: bool = False,
) -> Run:
    """Of the live revision, unless another is named. It is compared with `against`, or else with what was live."""
    actor.require(Duty.EDITOR, Duty.APPROVER)
    revision = revision or live_revision()
    if revision is None:
        raise Refused(_("No revision is live yet. Release one first, or name the revision to score."))
    _check_suite(revision, suite)
    if depth == Depth.FULL and (objection := clearance.objection_to_full_run(revision, actor)):
        raise Forbidden(objection)
    if not 1 <= repeats <= MAX_REPEATS:
        raise Refused(_("A case can be tried from 1 to {limit} times.").format(limit=MAX_REPEATS))
    run = Run(trigger=Trigger.MANUAL, actor=actor.name, revision=revision, suite=suite, depth=depth, flat=flat)
    run.repeats, run.baseline = repeats, against or _live_before(revision, depth)
    if depth == Depth.FULL and not entries_of(run):
        raise Refused(_("This revision has no cases. Add or import some first."))
    queueing.start(run)
    details = {"depth": depth, "content_hash": revision.content_hash}
    record("eval.started", actor=actor, subject=f"run:{run.pk}", revision=revision.number, **details)
    return run


@transaction.atomic
def cancel(run: Run, *, actor: Actor) -> None:
    actor.require(Duty.EDITOR, Duty.APPROVER)
    if not Run.objects.filter(pk=run.pk, state__in=OPEN).update(state=State.CANCELLED, finished_at=timezone.now()):
        raise Conflict(_("This run has already ended."))
    run.trials.filter(state__in=OPEN).update(state=State.CANCELLED)
    record("eval.cancelled", actor=actor, subject=f"run:{run.pk}")


@transaction.atomic
def score_again(run: Run, *, actor: Actor) -> None:
    """For a quick run that erred or was cancelled. A result that stands is never replaced."""
    actor.require(Duty.EDITOR, Duty.APPROVER)
    if not can_score_again(run):
        raise Conflict(_("Only a quick run that erred or was cancelled can be scored again."))
    attempts = min(run.attempts, jobs.MAX_ATTEMPTS - 1)
    Run.objects.filter(pk=run.pk, state=run.state).update(state=State.QUEUED, attempts=attempts, touched_at=None)
    record("eval.restarted", actor=actor, subject=f"run:{run.pk}")
    jobs.wake("score")


def can_score_again(run: Run) -> bool:
    return run.depth == Depth.QUICK and not run.is_open and (run.erred or run.state == State.CANCELLED)


@transaction.atomic
def configure(
    *,
    actor: Actor,
    reason: str = "",
    accounts: Sequence[User] | None = None,
    webhook: str | None = None,
    **fields: Any,
) -> Setup:
    """`fields` are those of `Setup`. What is left out stays as it is."""
    if not actor.may_edit(None):
        raise Forbidden(_("Only an administrator, or an editor of all systems, may change this."))
    setup = Setup.locked()
    changed = {name: value for name, value in fields.items() if getattr(setup, name) != value}
    for name, value in changed.items():
        setattr(setup, name, value)
    if _SCHEDULE & changed.keys():
        setup.scheduled_until = timezone.now()  # a slot of the new schedule that is already past was not missed
    if webhook is not None:
        setup.webhook_encrypted = encrypt(webhook) if webhook else ""
        changed["webhook"] = "set" if webhook else "removed"
    if accounts is not None and set(accounts) != set(setup.accounts.all()):
        actor.require()  # whoever writes a case then acts with these accounts' logins
        setup.accounts.set(accounts)
        changed["accounts"] = sorted(user.username for user in accounts)
    setup.save()
    if changed:
        record("eval.configured", actor=actor, subject="evals:setup", reason=reason, **changed)
    return setup


def _check_suite(revision: Revision, suite: str) -> None:
    suites = policy_of(revision).config.suites
    if suite and suite not in suites:
        message = _('Revision {number} has no suite "{suite}". Its suites: {suites}.')
        raise Refused(message.format(number=revision.number, suite=suite, suites=", ".join(suites) or _("none")))


def _live_before(revision: Revision, depth: str) -> Revision | None:
    """What is live, or for the live revision itself what it replaced. A full run of that needs no other's cases."""
    release = Release.objects.filter(share=100).exclude(revision=revision).select_related("revision").first()
    return None if release is None or (depth == Depth.FULL and revision == live_revision()) else release.revision
