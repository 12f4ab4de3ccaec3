"""Revisions with their deltas, eval runs, case import and replay."""

from dataclasses import asdict
from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import api_view, permission_classes
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from apps.accounts.access import HasDuty, actor_of
from apps.audit.actor import Duty
from apps.evals import actions, authoring, replay, reports
from apps.evals.api.serializers import CaseFileSerializer, RevisionSerializer, RunRequestSerializer, RunSerializer
from apps.evals.deltas import deltas_by_number
from apps.evals.models import Run
from apps.payloads import valid
from apps.registry.models import Revision
from apps.registry.serving import live_revision


class Revisions(ListAPIView[Revision]):
    """Newest first, each with what it did to the metrics."""

    permission_classes = [HasDuty]
    serializer_class = RevisionSerializer
    queryset = Revision.objects.all()

    def list(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        page = self.paginate_queryset(self.get_queryset()) or []
        context = {"deltas": deltas_by_number(revision.number for revision in page)}
        return self.get_paginated_response(RevisionSerializer(page, many=True, context=context).data)


class Runs(ListAPIView[Run]):
    """Newest first."""

    permission_classes = [HasDuty]
    serializer_class = RunSerializer
    queryset = Run.objects.select_related("revision").defer("systems", "leaks")

    @extend_schema(request=RunRequestSerializer, responses={201: RunSerializer})
    def post(self, request: Request) -> Response:
        """Queues a run: of the live revision, unless another is named."""
        actor_of(request).require(Duty.EDITOR, Duty.APPROVER)
        wanted = valid(RunRequestSerializer, request.data)
        return Response(RunSerializer(actions.request_run(actor=actor_of(request), **wanted)).data, 201)


@extend_schema(responses=OpenApiTypes.OBJECT, operation_id="evals_run")
@api_view(["GET"])
@permission_classes([HasDuty])
def run(request: Request, id: int) -> Response:
    """The run with each of its cases, as `remit eval run --json` prints it."""
    return Response(reports.as_json(get_object_or_404(Run, pk=id)))


@extend_schema(request=None, responses=RunSerializer)
@api_view(["POST"])
@permission_classes([HasDuty])
def cancel(request: Request, id: int) -> Response:
    actions.cancel(get_object_or_404(Run, pk=id), actor=actor_of(request))
    return Response(RunSerializer(Run.objects.get(pk=id)).data)


@extend_schema(request={"multipart/form-data": CaseFileSerializer}, responses={201: OpenApiTypes.OBJECT})
@api_view(["POST"])
@permission_classes([HasDuty])
def import_cases(request: Request) -> Response:
    """Adds the cases of a CSV, Excel or YAML file to the draft, as one revision."""
    actor_of(request).require(Duty.EDITOR)
    sent = valid(CaseFileSerializer, request.data)
    revision, count = authoring.import_file(**sent, actor=actor_of(request))
    return Response({"revision": revision.number, "cases": count}, 201)


@extend_schema(responses=OpenApiTypes.OBJECT)
@api_view(["GET"])
@permission_classes([HasDuty])
def replayed(request: Request, number: int) -> Response:
    """The recorded calls of the last 30 days that this revision would decide otherwise than the live one."""
    found = replay.flipped_calls(live_revision(), get_object_or_404(Revision, number=number))
    return Response({**found._asdict(), "flips": [asdict(flip) for flip in found.flips]})
