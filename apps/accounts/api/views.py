from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import generics, mixins, status, viewsets
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import BaseSerializer
from rest_framework.views import APIView

from apps.accounts import actions, vault
from apps.accounts.access import HasDuty, actor_of, user_of
from apps.accounts.api.serializers import LoginSerializer, SecretSerializer, TokenSerializer, UserSerializer
from apps.accounts.models import Secret, Token, User
from remit.agent.ports import Login

KEY = r"[\w.@+-]{1,100}"


class Me(generics.RetrieveAPIView[User]):
    """The token's owner."""

    serializer_class = UserSerializer

    def get_object(self) -> User:
        return user_of(self.request)


class People(viewsets.ModelViewSet[User]):
    """Any duty may read accounts, and administrators change them."""

    queryset = User.objects.all()
    serializer_class = UserSerializer
    permission_classes = [HasDuty]
    http_method_names = ["get", "post", "patch", "delete", "head", "options"]
    lookup_field, lookup_value_regex = "username", r"[\w.@+-]+"

    def perform_create(self, serializer: BaseSerializer[User]) -> None:
        fields = dict(serializer.validated_data)
        name, administrator = fields.pop("username"), fields.pop("is_superuser", False)
        serializer.instance = actions.add_user(
            name, actor=actor_of(self.request), administrator=administrator, **fields
        )

    @transaction.atomic
    def perform_update(self, serializer: BaseSerializer[User]) -> None:
        actor, fields = actor_of(self.request), dict(serializer.validated_data)
        fields.pop("username", None)
        password = fields.pop("password", None)
        serializer.instance = actions.change_user(self.get_object(), actor=actor, **fields)
        if password:
            actions.set_password(serializer.instance, password, actor=actor)

    def perform_destroy(self, instance: User) -> None:
        actions.remove_user(instance, actor=actor_of(self.request))


class Tokens(mixins.CreateModelMixin, mixins.ListModelMixin, mixins.DestroyModelMixin, viewsets.GenericViewSet[Token]):
    """One's own API tokens. Deleting one revokes it."""

    queryset = Token.objects.none()
    serializer_class = TokenSerializer
    lookup_value_regex = "[0-9]{1,18}"

    def get_queryset(self) -> QuerySet[Token]:
        return user_of(self.request).tokens.all()

    def create(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        given = self.get_serializer(data=request.data)
        given.is_valid(raise_exception=True)
        token = actions.issue_token(user_of(request), actor=actor_of(request), **given.validated_data)
        row = self.get_serializer(Token.objects.get(digest=Token.hash(token)))
        return Response({**row.data, "token": token}, status.HTTP_201_CREATED)

    def perform_destroy(self, instance: Token) -> None:
        actions.revoke_token(instance, actor=actor_of(self.request))


class Secrets(mixins.ListModelMixin, mixins.DestroyModelMixin, viewsets.GenericViewSet[Secret]):
    """Values go in and never come out."""

    queryset = Secret.objects.all()
    serializer_class = SecretSerializer
    permission_classes = [HasDuty]
    lookup_field, lookup_value_regex = "name", KEY

    def update(self, request: Request, name: str) -> Response:
        given = self.get_serializer(data=request.data)
        given.is_valid(raise_exception=True)
        secret = vault.set_secret(name, given.validated_data["value"], actor=actor_of(request))
        return Response(self.get_serializer(secret).data)

    def perform_destroy(self, instance: Secret) -> None:
        vault.remove_secret(instance.name, actor=actor_of(self.request))


class OwnLogin(APIView):
    """One's own saved login for a business system."""

    @extend_schema(request=LoginSerializer, responses={204: None})
    def put(self, request: Request, system: str) -> Response:
        given = LoginSerializer(data=request.data)
        given.is_valid(raise_exception=True)
        vault.save_login(user_of(request), system, Login(**given.validated_data), actor=actor_of(request))
        return Response(status=status.HTTP_204_NO_CONTENT)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, system: str) -> Response:
        vault.forget_login(user_of(request), system, actor=actor_of(request))
        return Response(status=status.HTTP_204_NO_CONTENT)
