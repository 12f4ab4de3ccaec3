"""The sign-in page, and its lines in the audit log."""

from typing import Any

from axes.signals import user_locked_out
from django.conf import settings
from django.contrib.auth import user_logged_in, user_login_failed
from django.contrib.auth.views import LoginView
from django.dispatch import receiver
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from apps.accounts.models import User
from apps.audit.actor import REMIT
from apps.audit.log import record


class SignIn(LoginView):
    template_name = "accounts/login.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        extra = {"openid": bool(settings.OIDC_RP_CLIENT_ID), "no_accounts": not User.objects.exists()}
        return super().get_context_data(**kwargs) | extra


def locked_out(request: HttpRequest, *details: Any) -> HttpResponse:
    minutes = int(settings.AXES_COOLOFF_TIME.total_seconds() // 60)
    return render(request, "accounts/login.html", {"locked_for": minutes}, status=429)


@receiver(user_logged_in)
def _signed_in(request: HttpRequest, user: User, **kwargs: Any) -> None:
    record("account.signed_in", actor=user.actor, subject=f"person:{user.username}", address=_address(request))


@receiver(user_login_failed)
def _refused(credentials: dict[str, str], request: HttpRequest | None = None, **kwargs: Any) -> None:
    if not getattr(request, "axes_locked_out", False):
        _record_attempt("account.sign_in_refused", credentials.get("username", ""), request)


@receiver(user_locked_out)
def _locked(username: str, request: HttpRequest, **kwargs: Any) -> None:
    _record_attempt("account.locked_out", username, request)


def _record_attempt(action: str, name: str, request: HttpRequest | None) -> None:
    # Only for real accounts: people type passwords into the name field, and the log can never be cleaned.
    if name and User.objects.filter(username=name).exists():
        record(action, actor=REMIT, subject=f"person:{name}", address=_address(request))


def _address(request: HttpRequest | None) -> str:
    return request.META.get("REMOTE_ADDR", "") if request else ""
