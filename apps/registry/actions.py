"""Every write to the draft, and releases. A save validates the whole configuration and makes one revision.

A save that changes nothing makes none, and returns the draft's revision.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from django.db import transaction
from django.utils.translation import gettext as _

from apps.audit.actor import Actor, Duty
from apps.audit.log import lock, record
from apps.registry import rights, serving, signals, snapshots, tables
from apps.registry.edits import Edit
from apps.registry.models import Release, Revision
from apps.registry.plans import undoing
from apps.registry.rows import Parts, Plan
from apps.registry.snapshots import Snapshot
from remit.errors import Conflict, Refused
from remit.policy.schema import Config
from remit.text import storable

MAX_REASON = 2000


def put_parts(parts: Parts, *, actor: Actor, reason: str) -> Revision:
    return edit_draft(lambda draft: parts, actor=actor, reason=reason)


@transaction.atomic
def edit_draft(plan: Plan, *, actor: Actor, reason: str) -> Revision:
    """The plan is worked out under the lock, so it loses nobody else's edit."""
    parent = _begin(actor)
    draft = snapshots.of(parent)
    return _commit(parent, draft.with_parts(plan(draft)), actor, reason)


def revert(revision: Revision, *, actor: Actor, reason: str) -> Revision:
    """Takes back one save, as a new revision."""
    return edit_draft(partial(undoing.revert, revision), actor=_able_to_undo(actor), reason=reason)


def return_to(revision: Revision, *, actor: Actor, reason: str) -> Revision:
    """Makes the draft equal to an earlier revision, as a new one."""
    return edit_draft(partial(undoing.return_to, revision), actor=_able_to_undo(actor), reason=reason)


@transaction.atomic
def replace_draft(config: Config, *, actor: Actor, reason: str, discard_draft: bool = False) -> Revision:
    """Makes the draft equal to a validated configuration. Edits that exist nowhere else stop it."""
    parent = _begin(actor)
    draft = snapshots.of(parent)
    new = draft.followed_by(config)
    if parent and not discard_draft and new.manifest != draft.manifest and _has_unreleased_edits(parent):
        message = _(
            "The draft has unreleased edits, the last by {actor} in revision {number}. "
            "Release or export them first, or discard them (--discard-draft)."
        )
        raise Conflict(message.format(actor=parent.actor, number=parent.number))
    return _commit(parent, new, actor, reason, imported=True)


@transaction.atomic
def put_config(config: Config, *, if_match: Callable[[str], bool], actor: Actor, reason: str) -> Revision:
    """Replaces the draft, if `if_match` accepts the content hash that it has now."""
    parent = _begin(actor)
    require_draft(if_match)
    return _commit(parent, snapshots.of(parent).followed_by(config), actor, reason)


def require_draft(accepts: Callable[[str], bool]) -> None:
    if not accepts(snapshots.content_hash(serving.draft_revision())):
        raise Conflict(_("The draft has changed since you read it. Read it again, and repeat your edit."))


@transaction.atomic
def release(revision: Revision, *, actor: Actor, reason: str, share: int = 100, reviewed: bool = False) -> Release:
    """Records the decision. Whether the change needed a review is for the caller to settle first."""
    actor.require(Duty.EDITOR, Duty.APPROVER)
    if not 1 <= share <= 100:
        raise Refused(_("A release serves from 1 to 100 percent of people."))
    lock()
    made = Release.objects.create(
        revision=revision, share=share, actor=actor.name, reason=checked_reason(reason), reviewed=reviewed
    )
    details = {"share": share, "reviewed": reviewed, "content_hash": revision.content_hash}
    record("revision.released", actor=actor, subject=f"revision:{revision.number}", reason=made.reason, **details)
    transaction.on_commit(lambda: signals.released.send_robust(Release, release=made))
    return made


def _able_to_undo(actor: Actor) -> Actor:
    """An approver may take any change back, though not write one."""
    return replace(actor, duties=actor.duties | {Duty.EDITOR}, systems=None) if actor.has(Duty.APPROVER) else actor


def _begin(actor: Actor) -> Revision | None:
    actor.require(Duty.EDITOR)
    lock()
    return serving.draft_revision()


def _commit(parent: Revision | None, new: Snapshot, actor: Actor, reason: str, imported: bool = False) -> Revision:
    reason, old = checked_reason(reason), snapshots.of(parent)
    names = old.changes_to(new)
    if parent and not names:
        return parent
    edits = [row for name in names for row in Edit(*name, old.data(name), new.data(name)).by_row()]
    rights.require(actor, edits or [Edit(*name, {}, {}) for name in names], old.config, new.config)
    revision = Revision.objects.create(
        number=parent.number + 1 if parent else 1,
        parent=parent,
        content_hash=new.store(old),
        actor=actor.name,
        reason=reason,
        summary=", ".join(key for _section, key in names[:3]) + (f" +{len(names) - 3}" if names[3:] else ""),
        imported=imported,
    )
    tables.write(edits, revision, actor)
    details = {"content_hash": revision.content_hash, **_touched(edits)}
    record("revision.made", actor=actor, subject=f"revision:{revision.number}", reason=reason, **details)
    transaction.on_commit(lambda: signals.revision_made.send_robust(Revision, revision=revision))
    return revision


def _touched(edits: list[Edit]) -> dict[str, list[str]]:
    touched: dict[str, list[str]] = {}
    for edit in edits:
        kind = "added" if edit.before is None else "removed" if edit.after is None else "changed"
        touched.setdefault(kind, []).append(f"{edit.section}:{edit.key}")
    return touched


def checked_reason(reason: str) -> str:
    reason = storable(reason).strip()
    if not 0 < len(reason) <= MAX_REASON:
        raise Refused(_("Give a reason for the change, of up to {limit} characters.").format(limit=MAX_REASON))
    return reason


def _has_unreleased_edits(draft: Revision) -> bool:
    latest = serving.latest_release()
    kept = [Revision.objects.filter(imported=True).first(), serving.live_revision(), latest and latest.revision]
    return draft.content_hash not in {revision.content_hash for revision in kept if revision}
