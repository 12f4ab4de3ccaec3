"""Signing in through OpenID Connect, with the provider's groups mapped to roles."""

from typing import Any

from django.conf import settings
from django.core.exceptions import SuspiciousOperation
from django.db.models import QuerySet
from mozilla_django_oidc.auth import OIDCAuthenticationBackend

from apps.accounts import actions
from apps.accounts.models import User
from apps.audit.actor import Actor
from remit.errors import Refused

_PROVIDER = Actor("system:openid", administrator=True)


class Backend(OIDCAuthenticationBackend):
    """An account is known by the provider's subject, never by a name or email that its owner could change."""

    def verify_claims(self, claims: dict[str, Any]) -> bool:
        return bool(claims.get("sub"))

    def get_userinfo(self, access_token: str, id_token: str, payload: dict[str, Any]) -> dict[str, Any]:
        details: dict[str, Any] = super().get_userinfo(access_token, id_token, payload)
        audience = payload.get("aud", [])
        if settings.OIDC_RP_CLIENT_ID not in ([audience] if isinstance(audience, str) else audience):
            raise SuspiciousOperation("The provider's token is for another client.")
        if details.get("sub") != payload.get("sub"):
            raise SuspiciousOperation("The provider's user info is about another subject than its token.")
        return payload | details

    def filter_users_by_claims(self, claims: dict[str, Any]) -> QuerySet[User]:
        return User.objects.filter(openid_subject=claims["sub"])

    def create_user(self, claims: dict[str, Any]) -> User | None:
        name = claims.get("preferred_username") or claims.get("email") or claims["sub"]
        try:
            return actions.add_user(name, actor=_PROVIDER, openid_subject=claims["sub"], **_profile(claims))
        except Refused:
            return None

    def update_user(self, user: User, claims: dict[str, Any]) -> User:
        return actions.change_user(user, actor=_PROVIDER, **_profile(claims))

    def get_user(self, user_id: int) -> User | None:
        return User.objects.filter(pk=user_id, is_active=True).first()


def _profile(claims: dict[str, Any]) -> dict[str, Any]:
    profile = {"display_name": claims.get("name", "")[:150], "email": claims.get("email", "")}
    if mapping := settings.REMIT_OIDC_GROUP_ROLES:
        groups = claims.get(settings.REMIT_OIDC_GROUPS_CLAIM) or []
        groups = [groups] if isinstance(groups, str) else groups
        profile["roles"] = [role for group in groups for role in mapping.get(group, ())]
    return profile
