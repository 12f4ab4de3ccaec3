"""A change request: everything between the live revision and a later one. It is worked out, never stored."""

from dataclasses import dataclass
from functools import cached_property

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from apps.audit.actor import Actor, Duty
from apps.changes.models import Review
from apps.evals import deltas
from apps.registry import serving
from apps.registry.models import Release, Revision
from remit.errors import Refused
from remit.policy.compiled import Policy
from remit.policy.narrowing import Concern, concerns


def live_release() -> Release | None:
    return Release.objects.filter(share=100).select_related("revision").first()


def gradual_release() -> Release | None:
    latest = serving.latest_release()
    return latest if latest and latest.share < 100 else None


def pending() -> "ChangeRequest | None":
    """The request that ends at the draft, unless the draft is what is live."""
    draft, base = serving.draft_revision(), live_release()
    differs = draft and (base is None or base.revision.content_hash != draft.content_hash)
    return ChangeRequest(base, draft) if draft and differs else None


def up_to(revision: Revision) -> "ChangeRequest":
    base = live_release()
    if base and (revision.number <= base.revision_id or revision.content_hash == base.revision.content_hash):
        message = _("Revision {number} holds nothing newer than revision {live}, which is live.")
        raise Refused(message.format(number=revision.number, live=base.revision_id))
    return ChangeRequest(base, revision)


@dataclass(frozen=True)
class ChangeRequest:
    base: Release | None
    revision: Revision

    @property
    def live(self) -> Revision | None:
        return self.base.revision if self.base else None

    @property
    def policies(self) -> tuple[Policy, Policy]:
        return serving.policy_of(self.live), serving.policy_of(self.revision)

    @cached_property
    def saves(self) -> QuerySet[Revision]:
        """Newest first, since the draft last equalled what is live: earlier saves cancel out."""
        earlier = Revision.objects.filter(number__lte=self.revision.number)
        level = earlier.filter(content_hash=self.live.content_hash).first() if self.live else None
        return earlier.filter(number__gt=level.number if level else 0)

    @cached_property
    def authors(self) -> list[str]:
        """Taking a save back is not writing, unless a release since then may have made that save live."""
        written = Q(takeback=None) | (Q(created_at__lt=self.base.created_at) if self.base else Q())
        return sorted(self.saves.filter(written).order_by().values_list("actor", flat=True).distinct())

    @cached_property
    def concerns(self) -> list[Concern]:
        return concerns(*self.policies)

    @cached_property
    def reviews(self) -> list[Review]:
        """Newest first, with those that have lapsed."""
        return list(Review.objects.filter(base=self.base))

    @property
    def approval(self) -> Review | None:
        return self._verdict if self._verdict and self._verdict.kind == Review.Kind.APPROVED else None

    @property
    def objection(self) -> Review | None:
        return self._verdict if self._verdict and self._verdict.kind == Review.Kind.DECLINED else None

    @cached_property
    def evidence(self) -> deltas.Evidence:
        return deltas.evidence(self.live, self.revision)

    def may_approve(self, actor: Actor) -> bool:
        return actor.has(Duty.APPROVER) and actor.name not in self.authors

    @property
    def wanting_review(self) -> str:
        """What only an approver can settle, if anything."""
        if self.objection:
            return _("{actor} declined this change.").format(actor=self.objection.actor)
        if self.concerns and not self.approval:
            return _("This change needs the approval of an approver who is not among its authors.")
        return ""

    @property
    def has_cases(self) -> bool:
        return any(suite.cases for policy in self.policies for suite in policy.config.suites.values())

    @property
    def blocked(self) -> str:
        """What the evals have against it, if anything. No approval settles this."""
        if not (self.has_cases and self.evidence.blocks_release):
            return ""
        if failed := self.evidence.dangerous:
            names = ", ".join(failed[:10]) + (", …" if failed[10:] else "")
            return _("These dangerous cases failed or ended in an error: {cases}.").format(cases=names)
        if self.evidence.pending:
            return _("The evals have not finished scoring this change yet.")
        return _("The evals could not score this change. Open the run, and start it again.")

    def obstacles(self, actor: Actor) -> list[str]:
        """Why this actor cannot release it. An approver who releases it approves it by doing so."""
        return [text for text in ("" if self.may_approve(actor) else self.wanting_review, self.blocked) if text]

    @cached_property
    def _verdict(self) -> Review | None:
        for review in self.reviews:
            if review.content_hash == self.revision.content_hash and review.kind != Review.Kind.ASKED:
                lapsed = review.kind == Review.Kind.APPROVED and review.actor in self.authors
                return None if lapsed else review
        return None
