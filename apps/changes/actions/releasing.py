"""Releasing a change to some or all people, once the rules of review allow it."""

from django.db import transaction
from django.utils.translation import gettext as _

from apps.audit.actor import Actor, Duty
from apps.audit.log import record
from apps.changes.actions import reviewing
from apps.changes.models import Clearance, Review
from apps.changes.request import ChangeRequest, gradual_release
from apps.registry import actions, diffs, rights
from apps.registry.edits import Edit
from apps.registry.models import Release, Revision
from remit.errors import Conflict, Forbidden, Refused

SHARES = (1, 10, 50, 100)


@transaction.atomic
def release(
    revision: Revision, *, actor: Actor, reason: str, share: int = 100, override: bool = False, live: int | None = None
) -> Release:
    """Each step of a gradual release meets the same rules. An override counts only where something is in the way."""
    actor.require(*(() if override else (Duty.EDITOR, Duty.APPROVER)))
    change = reviewing.opened(revision, live)
    _check_share(change, share)
    obstacles = change.obstacles(actor)
    if obstacles and not override:
        raise (Conflict if obstacles == [change.blocked] else Forbidden)(" ".join(obstacles))
    approver = _approver(change, actor, reason)
    made = actions.release(revision, actor=actor, reason=reason, share=share, reviewed=bool(approver))
    kind = Clearance.Kind.OVERRIDE if obstacles else Clearance.Kind.APPROVED if approver else Clearance.Kind.NARROWING
    Clearance.objects.create(release=made, kind=kind, approver=approver)
    if obstacles:
        details = {**reviewing.facts(change), "share": share, "overridden": obstacles}
        record("change.overridden", actor=actor, subject=f"revision:{revision.number}", reason=made.reason, **details)
    return made


def shares_open(change: ChangeRequest) -> list[int]:
    if change.live is None:
        return [100]
    running = gradual_release()
    return [
        share for share in SHARES if not running or (running.revision == change.revision and share != running.share)
    ]


def require_own(change: ChangeRequest, actor: Actor) -> None:
    """Without an approval, an editor releases only a change of their own, within their own systems."""
    if actor.has(Duty.APPROVER) or change.approval:
        return
    if actor.name not in change.authors:
        raise Forbidden(_("Only its authors or an approver can release this change."))
    if not actor.may_edit(None):
        parts = (Edit(p.section, p.key, p.before, p.after) for p in diffs.between(change.live, change.revision))
        rights.require(actor, [row for part in parts for row in part.by_row()], *(p.config for p in change.policies))


def _check_share(change: ChangeRequest, share: int) -> None:
    if share in shares_open(change):
        return
    if share not in SHARES:
        raise Refused(_("A release serves 1, 10, 50 or 100 percent of people."))
    if (running := gradual_release()) is None:
        raise Refused(_("The first release goes to everyone, because there is no older one to serve the rest."))
    message = _("Revision {number} is serving {share}% of people. Take it further or roll it back first.")
    raise Conflict(message.format(number=running.revision_id, share=running.share))


def _approver(change: ChangeRequest, actor: Actor, reason: str) -> str:
    if change.approval:
        return change.approval.actor
    if change.may_approve(actor):
        return reviewing.review(change.revision, Review.Kind.APPROVED, actor=actor, comment=reason).actor
    require_own(change, actor)
    return ""
