"""Review, release and rollback, and the check of the audit log."""

from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import api_view, permission_classes
from rest_framework.exceptions import NotFound
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from apps.accounts.access import HasDuty, actor_of
from apps.audit.actor import Actor, Duty
from apps.changes import gradual, integrity
from apps.changes.actions import releasing, reviewing, undoing
from apps.changes.api import serializers as shapes
from apps.changes.git import syncing
from apps.changes.request import pending, up_to
from apps.payloads import valid
from apps.registry import serving
from apps.registry.models import Release, Revision


@extend_schema(responses=OpenApiTypes.OBJECT, operation_id="changes_pending")
@api_view(["GET"])
@permission_classes([HasDuty])
def draft_change(request: Request) -> Response:
    """The change request that ends at the draft, with its evidence."""
    if (found := pending()) is None:
        raise NotFound(_("Nothing is waiting"))
    return Response(shapes.described(found))


@extend_schema(responses=OpenApiTypes.OBJECT)
@api_view(["GET"])
@permission_classes([HasDuty])
def change(request: Request, number: int) -> Response:
    """The change request that ends at this revision, with its evidence."""
    return Response(shapes.described(up_to(get_object_or_404(Revision, number=number))))


@extend_schema(request=shapes.ReviewRequestSerializer, responses={201: shapes.ReviewSerializer})
@api_view(["POST"])
def review(request: Request, number: int) -> Response:
    """Approves it, declines it, or asks for a review."""
    actor, wanted = _writer(request), valid(shapes.ReviewRequestSerializer, request.data)
    made = reviewing.review(get_object_or_404(Revision, number=number), actor=actor, **wanted)
    return Response(shapes.ReviewSerializer(made).data, 201)


@extend_schema(request=shapes.ReasonSerializer, responses={201: OpenApiTypes.OBJECT})
@api_view(["POST"])
def revert(request: Request, number: int) -> Response:
    """Takes one save back, as a new revision."""
    actor, wanted = _writer(request), valid(shapes.ReasonSerializer, request.data)
    made = reviewing.revert(get_object_or_404(Revision, number=number), actor=actor, **wanted)
    return Response({"revision": made.number, "content_hash": made.content_hash}, 201)


class Releases(ListAPIView[Release]):
    """Newest first."""

    permission_classes = [HasDuty]
    serializer_class = shapes.ReleaseSerializer
    queryset = Release.objects.select_related("clearance")

    @extend_schema(request=shapes.ReleaseRequestSerializer, responses={201: shapes.ReleaseSerializer})
    def post(self, request: Request) -> Response:
        """Releases a revision to a share of people, if the rules of review allow it."""
        made = releasing.release(actor=_writer(request), **valid(shapes.ReleaseRequestSerializer, request.data))
        return Response(shapes.ReleaseSerializer(made).data, 201)


@extend_schema(request=shapes.RollbackSerializer, responses={201: shapes.ReleaseSerializer})
@api_view(["POST"])
def roll_back(request: Request) -> Response:
    """Returns to an earlier release, and reverts the draft."""
    made = undoing.roll_back(actor=_writer(request), **valid(shapes.RollbackSerializer, request.data))
    return Response(shapes.ReleaseSerializer(made).data, 201)


@extend_schema(responses=OpenApiTypes.OBJECT)
@api_view(["GET"])
@permission_classes([HasDuty])
def current(request: Request) -> Response:
    """What is live, how a gradual release is going, and whether Git is behind."""
    live, comparison = serving.live_revision(), gradual.compare()
    return Response(
        {
            "live": live.number if live else None,
            "gradual": comparison.as_data() if comparison else None,
            "sessions_running": gradual.sessions_holding(),
            "git_trouble": syncing.trouble() or None,
        }
    )


@extend_schema(responses=OpenApiTypes.OBJECT)
@api_view(["GET"])
@permission_classes([HasDuty])
def verify(request: Request) -> Response:
    """What `remit audit verify --json` prints."""
    return Response(integrity.as_data(integrity.check(request.query_params.getlist("head"))))


def _writer(request: Request) -> Actor:
    """Checked before the body is read, so that whoever may not write learns nothing from its errors."""
    actor = actor_of(request)
    actor.require(Duty.EDITOR, Duty.APPROVER)
    return actor
