from dataclasses import asdict
from typing import Any

from django.utils.translation import gettext as _
from rest_framework import serializers

from apps.changes import findings
from apps.changes.actions.releasing import SHARES
from apps.changes.models import Review
from apps.changes.request import ChangeRequest
from apps.evals.replay import flipped_calls
from apps.registry import diffs
from apps.registry.models import Release, Revision


class RevisionNumber(serializers.IntegerField):
    def to_internal_value(self, data: Any) -> Any:
        number = super().to_internal_value(data)
        if found := Revision.objects.filter(number=number).first():
            return found
        raise serializers.ValidationError(_("There is no revision {number}.").format(number=number))


class ReviewRequestSerializer(serializers.Serializer[Any]):
    kind = serializers.ChoiceField(Review.Kind.values, default=Review.Kind.APPROVED.value)
    comment = serializers.CharField(default="", allow_blank=True)
    live = serializers.IntegerField(required=False, help_text="The live revision that you compared it with.")


class ReleaseRequestSerializer(serializers.Serializer[Any]):
    revision = RevisionNumber()
    reason = serializers.CharField()
    share = serializers.ChoiceField(SHARES, default=100)
    override = serializers.BooleanField(default=False)
    live = serializers.IntegerField(required=False, help_text="The live revision that you compared it with.")


class ReasonSerializer(serializers.Serializer[Any]):
    reason = serializers.CharField()


class RollbackSerializer(ReasonSerializer):
    to = RevisionNumber(required=False, help_text="Left out: the release before.")


class ReviewSerializer(serializers.ModelSerializer[Review]):
    class Meta:
        model = Review
        fields = ["revision", "content_hash", "kind", "actor", "comment", "created_at"]


class ReleaseSerializer(serializers.ModelSerializer[Release]):
    grounds = serializers.CharField(source="clearance.kind", allow_null=True)
    approver = serializers.CharField(source="clearance.approver", allow_null=True)

    class Meta:
        model = Release
        fields = ["id", "revision", "share", "actor", "reason", "reviewed", "grounds", "approver", "created_at"]


def described(change: ChangeRequest) -> dict[str, Any]:
    evidence = change.evidence
    return {
        "revision": change.revision.number,
        "content_hash": change.revision.content_hash,
        "live": change.live.number if change.live else None,
        "authors": change.authors,
        "saves": list(change.saves.values("number", "actor", "reason", "created_at")),
        "needs_review": bool(change.concerns),
        "concerns": [findings.sentence(concern) for concern in change.concerns],
        "new_secret_destinations": [
            {**place._asdict(), "origin": place.origin} for place in findings.new_destinations(*change.policies)
        ],
        "approved_by": change.approval.actor if change.approval else None,
        "obstacles": [text for text in (change.wanting_review, change.blocked) if text],
        "reviews": ReviewSerializer(change.reviews, many=True).data,
        "changes": [
            {name: getattr(part, name) for name in ("section", "key", "kind", "sentences", "yaml_diff")}
            for part in diffs.between(change.live, change.revision)
        ],
        "impact": [
            {**grant._asdict(), "gained": gained, "lost": lost, "through": through}
            for grant, gained, lost, through in findings.shifts(*change.policies)
        ],
        "flips": [asdict(flip) for flip in flipped_calls(change.live, change.revision).flips],
        "warnings": findings.lints(change),
        "evals": {
            "run": evidence.quick.pk,
            "pending": evidence.pending,
            "dangerous": evidence.dangerous,
            "deltas": evidence.quick.deltas,
        },
    }
