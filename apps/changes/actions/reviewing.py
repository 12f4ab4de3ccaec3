"""Asking for a review, giving one, and taking a save out of a request."""

from django.db import transaction
from django.utils.translation import gettext as _

from apps.audit.actor import Actor, Duty
from apps.audit.log import lock, record
from apps.changes import request
from apps.changes.models import Review, Takeback
from apps.changes.request import ChangeRequest
from apps.registry import actions, serving
from apps.registry.models import Revision
from remit.errors import Conflict, Forbidden, Refused
from remit.text import storable


def opened(revision: Revision, live: int | None) -> ChangeRequest:
    """Under the lock. `live` is the revision that the caller compared it with, 0 for none; None does not check."""
    lock()
    change = request.up_to(revision)
    if live is not None and live != (change.live.number if change.live else 0):
        raise Conflict(_("Another revision was released meanwhile. Look at the change again."))
    return change


@transaction.atomic
def review(revision: Revision, kind: str, *, actor: Actor, comment: str = "", live: int | None = None) -> Review:
    actor.require(*((Duty.EDITOR, Duty.APPROVER) if kind == Review.Kind.ASKED else (Duty.APPROVER,)))
    change, comment = opened(revision, live), storable(comment).strip()
    if kind == Review.Kind.APPROVED and not change.may_approve(actor):
        raise Forbidden(_("Someone other than its authors must approve this change."))
    if kind == Review.Kind.DECLINED and not comment:
        raise Refused(_("Say why you decline it, so that its authors can mend it."))
    if len(comment) > actions.MAX_REASON:
        raise Refused(_("A comment has up to {limit} characters.").format(limit=actions.MAX_REASON))
    record(f"change.{kind}", actor=actor, subject=f"revision:{revision.number}", reason=comment, **facts(change))
    return Review.objects.create(
        base=change.base,
        revision=revision,
        content_hash=revision.content_hash,
        kind=kind,
        actor=actor.name,
        comment=comment,
    )


@transaction.atomic
def revert(save: Revision, *, actor: Actor, reason: str) -> Revision:
    """Whoever takes an unreleased save out of the request has written nothing, and may still approve the rest."""
    lock()
    before, change = serving.draft_revision(), request.pending()
    unreleased = change is not None and change.saves.filter(pk=save.pk, takeback=None).exists()
    made = actions.revert(save, actor=actor, reason=reason)
    if unreleased and made != before:
        Takeback.objects.create(revision=made)
    return made


def facts(change: ChangeRequest) -> dict[str, object]:
    live = change.live.number if change.live else None
    return {"content_hash": change.revision.content_hash, "live": live, "authors": change.authors}
