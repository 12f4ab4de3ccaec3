"""Documents, their uploads and their versions. Any duty may read them; editors change them."""

from typing import Any

from django.db.models import QuerySet
from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_view
from rest_framework import viewsets
from rest_framework.decorators import action
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from apps.accounts.access import HasDuty, actor_of
from apps.knowledge import actions, files
from apps.knowledge.api import serializers
from apps.knowledge.models import Batch, Document, KnowledgeVersion
from apps.payloads import valid
from remit.text import storable

_DOCUMENT_FILTERS = ("collection", "name", "sub_domain", "doc_type")


def _listed_by(*names: str) -> Any:
    return extend_schema_view(list=extend_schema(parameters=[OpenApiParameter(name) for name in names]))


class _Filtered(viewsets.ReadOnlyModelViewSet[Any]):
    permission_classes = [HasDuty]
    lookup_value_regex = r"\d{1,18}"
    filters: tuple[str, ...] = ("collection",)

    def filter_queryset(self, queryset: QuerySet[Any, Any]) -> QuerySet[Any, Any]:
        given = self.request.query_params
        return queryset.filter(**{name: storable(given[name]) for name in self.filters if name in given})


@extend_schema(tags=["knowledge"])
@_listed_by(*_DOCUMENT_FILTERS)
class Documents(_Filtered):
    queryset = Document.objects.live().select_related("upload").order_by("collection", "name")
    serializer_class = serializers.DocumentSerializer
    filters = _DOCUMENT_FILTERS

    @extend_schema(
        request={MultiPartParser.media_type: serializers.FilesSerializer}, responses={202: serializers.BatchSerializer}
    )
    def create(self, request: Request) -> Response:
        """Hands files to a worker. Follow them at /uploads/ID."""
        given = valid(serializers.FilesSerializer, request.data)
        sources = [files.Source(file.name, file, given["encoding"]) for file in given["files"]]
        who: dict[str, Any] = {"actor": actor_of(request), "reason": given["reason"]}
        return _accepted(actions.add_files(given["collection"], sources, metadata=given, **who))

    @extend_schema(request=serializers.ReadingSerializer, responses={202: serializers.BatchSerializer})
    def partial_update(self, request: Request, pk: str) -> Response:
        """Reads the document's file again, with another encoding or metadata."""
        given, upload = valid(serializers.ReadingSerializer, request.data), self.get_object().upload
        who: dict[str, Any] = {"actor": actor_of(request), "reason": given["reason"]}
        encoding, metadata = given["encoding"] or upload.encoding, upload.batch.metadata | given
        return _accepted(actions.read_again(upload, encoding=encoding, metadata=metadata, **who))

    @extend_schema(parameters=[serializers.ReasonSerializer])
    def destroy(self, request: Request, pk: str) -> Response:
        reason = valid(serializers.ReasonSerializer, request.data or request.query_params)["reason"]
        document = self.get_object()
        actions.remove_documents(document.collection, [document.name], actor=actor_of(request), reason=reason)
        return Response(status=204)

    @extend_schema(responses=OpenApiTypes.BINARY)
    @action(detail=True)
    def original(self, request: Request, pk: str) -> FileResponse:
        return files.download(self.get_object().upload)


@extend_schema(tags=["knowledge"])
@_listed_by("collection")
class Uploads(_Filtered):
    queryset = Batch.objects.select_related("version").prefetch_related("uploads")
    serializer_class = serializers.BatchSerializer

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def cancel(self, request: Request, pk: str) -> Response:
        actions.cancel_batch(self.get_object(), actor=actor_of(request))
        return self.retrieve(request)


@extend_schema(tags=["knowledge"])
@_listed_by("collection")
class Versions(_Filtered):
    queryset = KnowledgeVersion.objects.all()
    serializer_class = serializers.KnowledgeVersionSerializer
    lookup_field = "number"


def _accepted(batch: Batch) -> Response:
    return Response(serializers.BatchSerializer(batch).data, status=202)
