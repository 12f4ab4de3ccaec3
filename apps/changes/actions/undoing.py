"""Returning to an earlier release."""

from dataclasses import replace
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from apps.audit.actor import Actor, Duty
from apps.audit.log import lock, record
from apps.changes.models import Clearance, Takeback
from apps.changes.request import gradual_release
from apps.registry import actions, serving
from apps.registry.models import Release, Revision
from remit.errors import Conflict, Refused


@transaction.atomic
def roll_back(to: Revision | None = None, *, actor: Actor, reason: str, **evidence: Any) -> Release:
    """Serves everyone from a revision that once did, and takes the fault out of the draft too.

    Left out, `to` is the release before. Going back can give access back, so it is an approver's decision; but an
    editor may stop a gradual release.
    """
    actor.require(Duty.EDITOR, Duty.APPROVER)
    lock()
    latest, good = serving.latest_release(), _earlier_release(to)
    assert latest is not None
    if latest.revision == good.revision:
        raise Conflict(_("Revision {number} already serves everyone.").format(number=good.revision_id))
    if good.revision != serving.live_revision():
        actor.require(Duty.APPROVER)
    made = actions.release(good.revision, actor=actor, reason=reason, reviewed=good.reviewed)
    Clearance.objects.create(release=made, kind=Clearance.Kind.ROLLBACK)
    draft = _mend_draft(made, latest.revision, actor)
    details = {"returned_to": good.revision_id, "share": latest.share, "draft": draft.number, **evidence}
    record("release.rolled_back", actor=actor, subject=f"revision:{latest.revision_id}", reason=made.reason, **details)
    return made


def release_before() -> Release | None:
    whole = Release.objects.filter(share=100).select_related("revision")
    live = whole.first()
    return live if live is None or gradual_release() else whole.filter(revision__lt=live.revision_id).first()


def _earlier_release(revision: Revision | None) -> Release:
    if found := revision.releases.filter(share=100).first() if revision else release_before():
        return found
    if revision:
        raise Refused(
            _("Revision {number} never served everyone, so it needs a review.").format(number=revision.number)
        )
    raise Refused(_("There is no earlier release to return to."))


def _mend_draft(rollback: Release, faulty: Revision, actor: Actor) -> Revision:
    """Keeps what was saved since the faulty revision, unless that builds on the fault."""
    good, reason = rollback.revision, rollback.reason
    before, actor = serving.draft_revision(), replace(actor, duties=actor.duties | {Duty.APPROVER})
    as_one_save = Revision(number=faulty.number, content_hash=faulty.content_hash, parent_id=good.number)
    try:
        draft = actions.revert(as_one_save, actor=actor, reason=reason)
    except Refused:
        draft = actions.return_to(good, actor=actor, reason=reason)
    if draft != before:
        Takeback.objects.create(revision=draft, rollback=rollback)
    return draft
