"""Targets, the weekly schedule and who is told."""

import re
from functools import cache
from typing import Any
from zoneinfo import available_timezones

from django import forms
from django.contrib import messages
from django.core.validators import validate_email
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from apps.accounts.access import actor_of, admin_page
from apps.accounts.models import User
from apps.evals import actions
from apps.evals.models import Setup
from apps.evals.pages.frame import page
from apps.evals.schedule import next_slot
from remit.errors import Refused
from remit.policy import urls
from remit.scoring.metrics import DEFAULT_TARGETS, METRICS

_SCHEDULE = ("weekly", "weekday", "at", "zone", "depth", "repeats")
_NOTICES = ("emails", "webhook", "webhook_format", "no_webhook")


@cache
def _zones() -> list[tuple[str, str]]:
    return [(name, name) for name in sorted(available_timezones())]


def _words(text: str) -> list[str]:
    return [word for word in re.split(r"[\s,;，；]+", text) if word]


class SetupForm(forms.ModelForm):  # type: ignore[type-arg]
    zone = forms.ChoiceField(label=gettext_lazy("Time zone"), choices=_zones)
    repeats = forms.IntegerField(label=gettext_lazy("Repeats"), min_value=1, max_value=actions.MAX_REPEATS)
    accounts = forms.CharField(
        label=gettext_lazy("Accounts that lend their saved logins"),
        required=False,
        help_text=gettext_lazy("Full runs sign in as the one whose roles are nearest the case's. For administrators."),
    )
    emails = forms.CharField(label=gettext_lazy("Email addresses"), required=False)
    webhook = forms.CharField(
        label=gettext_lazy("Webhook address"),
        required=False,
        help_text=gettext_lazy("Stored encrypted and never shown. Leave it empty to keep the present one."),
    )
    no_webhook = forms.BooleanField(label=gettext_lazy("Remove the webhook"), required=False)
    reason = forms.CharField(label=gettext_lazy("Reason for the change"))

    class Meta:
        model = Setup
        fields = [*_SCHEDULE, "webhook_format"]
        widgets = {"at": forms.TimeInput({"type": "time"}, "%H:%M")}

    def __init__(self, data: Any, setup: Setup) -> None:
        accounts = ", ".join(setup.accounts.values_list("username", flat=True))
        super().__init__(data, instance=setup, initial={"emails": ", ".join(setup.emails), "accounts": accounts})
        for key in DEFAULT_TARGETS:
            label, target = str(METRICS[key].label), setup.targets[key]
            if METRICS[key].unit == "count":
                label = _("{metric}, at most").format(metric=label)
                self.fields[key] = forms.IntegerField(label=label, min_value=0, initial=round(target))
            else:
                label = _("{metric}, at least (%)").format(metric=label)
                self.fields[key] = forms.FloatField(
                    label=label, min_value=0, max_value=100, initial=f"{target * 100:g}"
                )

    def clean_emails(self) -> list[str]:
        for address in (addresses := _words(self.cleaned_data["emails"])):
            validate_email(address)
        return addresses

    def clean_accounts(self) -> list[User]:
        names = _words(self.cleaned_data["accounts"])
        users = list(User.objects.filter(username__in=names))
        if unknown := set(names) - {user.username for user in users}:
            raise forms.ValidationError(_('There is no account called "{name}".').format(name=min(unknown)))
        return users

    def clean_webhook(self) -> str:
        url: str = self.cleaned_data["webhook"]
        if url and not (url.startswith(("http://", "https://")) and urls.parse(url)):
            raise forms.ValidationError(_("Give an address that starts with https:// or http://."))
        return url

    def changes(self) -> dict[str, Any]:
        given = dict(self.cleaned_data)
        scale = {key: 1 if METRICS[key].unit == "count" else 100 for key in DEFAULT_TARGETS}
        given["targets"] = {key: given.pop(key) / scale[key] for key in DEFAULT_TARGETS}
        given["webhook"] = "" if given.pop("no_webhook") else given["webhook"] or None
        return given


@admin_page()
def setup(request: HttpRequest) -> HttpResponse:
    current, actor = Setup.current(), actor_of(request)
    coming = next_slot(current, timezone.now())
    form = SetupForm(request.POST or None, current)
    if form.is_valid():
        try:
            actions.configure(actor=actor, **form.changes())
            messages.success(request, _("Saved."))
            return redirect("eval-setup")
        except Refused as refusal:
            form.add_error(None, str(refusal))
    notices = _NOTICES if current.webhook_encrypted else _NOTICES[:-1]
    groups = {_("Targets"): DEFAULT_TARGETS, _("Weekly run"): (*_SCHEDULE, "accounts"), _("Who is told"): notices}
    fields = {title: [form[name] for name in names] for title, names in groups.items()}
    context = {"form": form, "groups": fields, "coming": coming, "may_change": actor.may_edit(None)}
    return page(request, "setup", _("Targets and schedule"), **context)
