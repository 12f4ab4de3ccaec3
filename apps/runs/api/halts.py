"""Kill switches."""

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import api_view, permission_classes
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from apps.accounts.access import HasDuty, actor_of
from apps.audit.actor import Duty
from apps.payloads import valid
from apps.runs.actions import halts
from apps.runs.api.serializers import HaltSerializer
from apps.runs.models import Halt


class Halts(ListAPIView[Halt]):
    """The kill switches that are on."""

    permission_classes = [HasDuty]
    serializer_class = HaltSerializer
    queryset = Halt.objects.all()

    @extend_schema(responses={201: HaltSerializer})
    def post(self, request: Request) -> Response:
        """Stops a controller, a system or a person at once. For approvers."""
        actor_of(request).require(Duty.APPROVER)
        switch = halts.halt(**valid(HaltSerializer, request.data), actor=actor_of(request))
        return Response(HaltSerializer(switch).data, 201)


@extend_schema(responses={204: None})
@api_view(["DELETE"])
@permission_classes([HasDuty])
def lift(request: Request, id: int) -> Response:
    halts.lift(get_object_or_404(Halt, pk=id), actor=actor_of(request))
    return Response(status=204)
