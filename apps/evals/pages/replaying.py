"""Recorded sessions, replayed against another revision."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from apps.accounts.access import admin_page
from apps.evals.pages.frame import page
from apps.evals.replay import DAYS, flipped_calls
from apps.evals.replay_requests import differing_requests
from apps.registry.models import Revision
from apps.registry.serving import draft_revision, live_revision


class ReplayForm(forms.Form):
    against = forms.ModelChoiceField(
        Revision.objects.all(), label=gettext_lazy("From revision"), widget=forms.NumberInput, required=False
    )
    revision = forms.ModelChoiceField(
        Revision.objects.all(), label=gettext_lazy("To revision"), widget=forms.NumberInput
    )
    requests = forms.BooleanField(label=gettext_lazy("Also plan the latest requests again (slower)"), required=False)


@admin_page()
def replay(request: HttpRequest) -> HttpResponse:
    live, draft = live_revision(), draft_revision()
    form = ReplayForm({"against": live and live.number, "revision": draft and draft.number, **request.GET.dict()})
    context: dict[str, object] = {"form": form, "days": DAYS}
    if form.is_valid():
        old, new = form.cleaned_data["against"], form.cleaned_data["revision"]
        context["calls"] = flipped_calls(old, new)
        if form.cleaned_data["requests"]:
            context["differences"], context["replayed"] = differing_requests(old, new)
    return page(request, "replay", _("Replay"), **context)
