"""Your own saved logins. They can be set and removed, and never read."""

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from apps.accounts import vault
from apps.accounts.access import actor_of, user_of
from apps.accounts.models import SavedLogin
from apps.runs.actions.logins import save_login
from apps.runs.api.serializers import LoginSerializer, SavedLoginSerializer, valid


class Logins(ListAPIView[SavedLogin]):
    serializer_class = SavedLoginSerializer
    queryset = SavedLogin.objects.none()

    def get_queryset(self) -> QuerySet[SavedLogin]:
        return user_of(self.request).logins.order_by("system")


class Login(APIView):
    @extend_schema(request=LoginSerializer, responses={204: None})
    def put(self, request: Request, system: str) -> Response:
        save_login(user_of(request), system, **valid(LoginSerializer, request.data))
        return Response(status=204)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, system: str) -> Response:
        vault.forget_login(user_of(request), system.replace("\0", ""), actor=actor_of(request))
        return Response(status=204)
