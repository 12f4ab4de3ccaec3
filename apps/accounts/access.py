"""Who may open which page: for admin classes, plain views and the API."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from rest_framework.permissions import BasePermission
from rest_framework.request import Request

from apps.accounts.models import User
from apps.audit.actor import Actor

View = Callable[..., HttpResponse]


def user_of(request: HttpRequest | Request) -> User:
    if not isinstance(request.user, User):
        raise PermissionDenied
    return request.user


def actor_of(request: HttpRequest | Request) -> Actor:
    return user_of(request).actor


def admin_page(*duties: str) -> Callable[[View], View]:
    """Makes a view an admin page, for any of these duties. With none named, every duty may open it."""

    def decorate(view: View) -> View:
        @wraps(view)
        def checked(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
            if duties:
                actor_of(request).require(*duties)
            return view(request, *args, **kwargs)

        return admin.site.admin_view(checked)

    return decorate


class HasDuty(BasePermission):
    """Any duty may read. What an actor may write is checked by the action."""

    def has_permission(self, request: Request, view: Any) -> bool:
        return bool(request.user.is_staff)
