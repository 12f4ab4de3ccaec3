"""Reading and exporting the log, for anyone with a duty."""

import json
from typing import Any

from django.http import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view, permission_classes
from rest_framework.generics import ListAPIView
from rest_framework.permissions import IsAdminUser
from rest_framework.request import Request

from apps.audit import reading
from apps.audit.models import Entry
from apps.paging import UncountedPages
from apps.payloads import valid


class EntryFilterSerializer(serializers.Serializer[Any]):
    search = serializers.CharField(required=False, max_length=200)
    actor = serializers.CharField(required=False)
    action = serializers.CharField(required=False, help_text="A whole action, or its first word.")
    subject = serializers.CharField(required=False)
    since = serializers.DateTimeField(required=False)
    until = serializers.DateTimeField(required=False)
    flagged = serializers.BooleanField(required=False)


class EntrySerializer(serializers.ModelSerializer[Entry]):
    details = serializers.SerializerMethodField()
    flagged = serializers.BooleanField()

    class Meta:
        model = Entry
        fields = [*reading.COLUMNS, "flagged"]

    def get_details(self, entry: Entry) -> dict[str, Any]:
        return dict(json.loads(entry.details))


@extend_schema(parameters=[EntryFilterSerializer])
class Entries(ListAPIView[Entry]):
    """Newest first."""

    permission_classes = [IsAdminUser]
    serializer_class = EntrySerializer
    queryset = Entry.objects.none()
    pagination_class = UncountedPages

    def get_queryset(self) -> Any:
        return _found(self.request)


@extend_schema(parameters=[EntryFilterSerializer], responses=OpenApiTypes.BINARY)
@api_view(["GET"])
@permission_classes([IsAdminUser])
def export(request: Request, kind: str) -> HttpResponseBase:
    """All that the filters find, oldest first, as csv or json."""
    return reading.download(_found(request), kind)


def _found(request: Request) -> reading.Found:
    return reading.find(**valid(EntryFilterSerializer, request.query_params))
