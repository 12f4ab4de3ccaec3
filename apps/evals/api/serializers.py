from typing import Any

from rest_framework import serializers

from apps.evals.models import Depth, Run
from apps.registry.models import Revision


class RevisionSerializer(serializers.ModelSerializer[Revision]):
    deltas = serializers.SerializerMethodField()

    class Meta:
        model = Revision
        fields = ["number", "actor", "reason", "deltas", "summary", "content_hash", "created_at"]

    def get_deltas(self, revision: Revision) -> dict[str, Any] | None:
        """Null until scored. For each metric: before, after, interval, cases, fell, rose and verdict."""
        deltas: dict[str, Any] | None = self.context["deltas"].get(revision.number)
        return deltas


class RunSerializer(serializers.ModelSerializer[Run]):
    content_hash = serializers.CharField(source="revision.content_hash", allow_null=True, default=None)
    decider = serializers.SerializerMethodField()

    class Meta:
        model = Run
        fields = [
            *("id", "trigger", "depth", "state", "error", "actor", "happened_at", "finished_at"),
            *("revision", "content_hash", "knowledge", "suite", "cases_digest", "decider", "repeats"),
            *("baseline", "previous", "metrics", "counts", "dangerous", "deltas", "verdict"),
        ]

    def get_decider(self, run: Run) -> str:
        return run.decider or "planner"


class RunRequestSerializer(serializers.Serializer[Any]):
    revision = serializers.PrimaryKeyRelatedField(queryset=Revision.objects.all(), required=False)
    against = serializers.PrimaryKeyRelatedField(queryset=Revision.objects.all(), required=False)
    suite = serializers.CharField(required=False, allow_blank=True)
    depth = serializers.ChoiceField(Depth.choices, required=False)
    repeats = serializers.IntegerField(required=False)
    flat = serializers.BooleanField(required=False)


class CaseFileSerializer(serializers.Serializer[Any]):
    file = serializers.FileField()
    suite = serializers.CharField(required=False, allow_blank=True, default="")
    reason = serializers.CharField()
