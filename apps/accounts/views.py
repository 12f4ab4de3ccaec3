"""A person's own account page."""

from typing import Any

from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.decorators import login_required
from django.contrib.auth.forms import PasswordChangeForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from apps.accounts import actions
from apps.accounts.access import user_of
from apps.accounts.forms import PreferencesForm


@login_required
def account(request: HttpRequest, **shown: Any) -> HttpResponse:
    user = user_of(request)
    password = PasswordChangeForm(user)
    del password.fields["old_password"].widget.attrs["autofocus"]
    tokens = user.tokens.filter(revoked_at=None)
    context = {"preferences": PreferencesForm(instance=user), "password": password, "tokens": tokens} | shown
    return render(request, "accounts/account.html", context)


@login_required
@require_POST
def save_preferences(request: HttpRequest) -> HttpResponse:
    form = PreferencesForm(request.POST, instance=user_of(request))
    if not form.is_valid():
        return account(request, preferences=form)
    form.instance.save(update_fields=form.Meta.fields)
    return redirect("account")


@login_required
@require_POST
def change_password(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    form = PasswordChangeForm(user, request.POST)
    if not form.is_valid():
        return account(request, password=form)
    actions.set_password(user, form.cleaned_data["new_password1"], actor=user.actor)
    update_session_auth_hash(request, user)
    messages.success(request, _("Your password was changed."))
    return redirect("account")


@login_required
@require_POST
@never_cache
def issue_token(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    name = request.POST.get("name", "").replace("\0", "")[:100]
    return account(request, new_token=actions.issue_token(user, actor=user.actor, name=name))


@login_required
@require_POST
def revoke_token(request: HttpRequest, pk: int) -> HttpResponse:
    user = user_of(request)
    actions.revoke_token(get_object_or_404(user.tokens.all(), pk=pk), actor=user.actor)
    return redirect("account")
