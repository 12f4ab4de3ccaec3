"""What the caller would hold on a page, and why the rest is withheld."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from apps.accounts.access import user_of
from apps.payloads import valid
from apps.registry import serving
from apps.registry.explaining import explain


class ExplainRequest(serializers.Serializer[Any]):
    url = serializers.CharField(allow_blank=True, max_length=100_000)
    request = serializers.CharField(required=False, allow_blank=True, allow_null=True, max_length=20_000)
    title = serializers.CharField(default="", allow_blank=True, help_text="The page's title, for page markers.")
    text = serializers.CharField(default="", allow_blank=True, help_text="The page's text, for page markers.")


class ExplainCandidate(serializers.Serializer[Any]):
    controller = serializers.CharField()
    confidence = serializers.FloatField()


class ExplainAnswer(serializers.Serializer[Any]):
    system = serializers.CharField(allow_null=True)
    reason = serializers.CharField(help_text="Why it is this system, or none.")
    refusal = serializers.CharField(allow_null=True, help_text="Why the caller holds nothing here.")
    controllers = serializers.ListField(child=serializers.CharField())
    workflows = serializers.ListField(child=serializers.CharField())
    collections = serializers.ListField(child=serializers.CharField())
    withheld = serializers.DictField(child=serializers.CharField())
    candidates = ExplainCandidate(many=True)
    revision = serializers.IntegerField(allow_null=True)


class ExplainView(APIView):
    @extend_schema(summary="Explain what you hold on a page", request=ExplainRequest, responses=ExplainAnswer)
    def post(self, request: Request) -> Response:
        asked = valid(ExplainRequest, request.data)
        user = user_of(request)
        revision = serving.revision_for(user)
        answer = explain(serving.policy_of(revision), user.role_set, **asked)
        return Response(answer | {"revision": revision.number if revision else None})
