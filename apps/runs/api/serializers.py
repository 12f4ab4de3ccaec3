from typing import Any

from django.urls import reverse
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from apps.runs.actions.questions import open_questions
from apps.runs.models import Denial, Exchange, Halt, Question, Session, Status, Step
from apps.runs.models.fields import OrderedJSON


class RowSerializer(serializers.ModelSerializer[Any]):
    serializer_field_mapping = {
        **serializers.ModelSerializer.serializer_field_mapping,
        OrderedJSON: serializers.JSONField,
    }


class StepSerializer(RowSerializer):
    screenshot = serializers.SerializerMethodField()

    class Meta:
        model = Step
        exclude = ["session", "exchange", "person", "revision"]

    def get_screenshot(self, step: Step) -> str | None:
        return reverse("api-step-screenshot", args=[step.pk]) if step.screenshot else None


class DenialSerializer(RowSerializer):
    class Meta:
        model = Denial
        exclude = ["id", "session", "exchange"]


class ExchangeSerializer(RowSerializer):
    class Meta:
        model = Exchange
        exclude = ["id", "session", "language"]


class QuestionSerializer(RowSerializer):
    person = serializers.CharField(source="session.person")

    class Meta:
        model = Question
        exclude = ["exchange"]


class SessionSummarySerializer(RowSerializer):
    class Meta:
        model = Session
        exclude = ["user", "memory", "holder", "heartbeat_at", "queued_at"]


class SessionSerializer(SessionSummarySerializer):
    """`answer`, `table` and `passages` are those of the latest request. `answer` is null until that has ended."""

    answer = serializers.CharField(allow_null=True, read_only=True, default=None)
    table = serializers.ListField(child=serializers.DictField(), read_only=True, default=list)
    passages = serializers.ListField(child=serializers.DictField(), read_only=True, default=list)
    question = serializers.SerializerMethodField()
    exchanges = ExchangeSerializer(many=True)
    steps = serializers.SerializerMethodField()
    denials = DenialSerializer(many=True)

    @extend_schema_field(QuestionSerializer(allow_null=True))
    def get_question(self, session: Session) -> Any:
        question = open_questions().filter(session=session).first() if session.status == Status.WAITING else None
        return QuestionSerializer(question).data if question else None

    @extend_schema_field(StepSerializer(many=True))
    def get_steps(self, session: Session) -> Any:
        return StepSerializer(session.steps.filter(pk__gt=self.context.get("after", 0)), many=True).data

    def to_representation(self, session: Session) -> dict[str, Any]:
        data = super().to_representation(session)
        if not session.busy:
            data.update({name: data["exchanges"][-1][name] for name in ("answer", "table", "passages")})
        return data


class TaskSerializer(serializers.Serializer[Any]):
    task = serializers.CharField()
    url = serializers.CharField(default="", allow_blank=True, allow_null=True, help_text="The page to start on.")


class ReplySerializer(serializers.Serializer[Any]):
    approve = serializers.BooleanField(default=None, allow_null=True)
    text = serializers.CharField(default="", allow_blank=True)


class FeedbackSerializer(serializers.Serializer[Any]):
    helpful = serializers.BooleanField(allow_null=True)


class NewerStepsSerializer(serializers.Serializer[Any]):
    after = serializers.IntegerField(default=0, min_value=0, max_value=2**62, help_text="Only steps after this id.")


class SessionFilterSerializer(serializers.Serializer[Any]):
    status = serializers.ChoiceField(Status.choices, required=False)
    person = serializers.CharField(required=False)
    system = serializers.CharField(required=False)
    controller = serializers.CharField(required=False)
    revision = serializers.IntegerField(required=False, min_value=0, max_value=2**31 - 1)
    since = serializers.DateTimeField(required=False, source="created_at__gte")
    until = serializers.DateTimeField(required=False, source="created_at__lt")


class HaltSerializer(RowSerializer):
    class Meta:
        model = Halt
        fields = "__all__"
        read_only_fields = ["actor"]
        validators: list[Any] = []  # the action says that it is already stopped
