"""The access matrix as of any moment."""

from typing import Any

from django import forms
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from apps.accounts.access import admin_page
from apps.changes import past
from apps.changes.pages.frame import page
from apps.registry import serving


class MomentForm(forms.Form):
    at = forms.DateTimeField(
        label=gettext_lazy("As of (empty: now)"),
        required=False,
        widget=forms.DateTimeInput({"type": "datetime-local", "step": "1"}),
    )
    q = forms.CharField(label=gettext_lazy("System, controller or collection"), required=False, max_length=200)
    person = forms.CharField(label=gettext_lazy("For one person"), required=False, max_length=150)
    gradual = forms.BooleanField(required=False)

    def clean_at(self) -> Any:
        at = self.cleaned_data["at"]
        if at and not 1970 <= at.year < 9000:
            raise forms.ValidationError(_("Enter a valid date/time."))
        return at


@admin_page()
def access(request: HttpRequest) -> HttpResponse:
    form = MomentForm(request.GET)
    found = _matrix(form.cleaned_data, request.GET.get("page")) if form.is_valid() else {}
    return page(request, "access", _("Who could do what"), form=form, **found)


def _matrix(wanted: dict[str, Any], number: str | None) -> dict[str, Any]:
    moment = past.Moment(wanted["at"] or timezone.now())
    (live, gradual), people = moment.releases(), moment.people()
    release = gradual if gradual and wanted["gradual"] else live
    if person := wanted["person"]:
        reached = gradual and serving.place_of(person, gradual.revision) < gradual.share
        release = gradual if reached else live
    policy = serving.policy_of(release.revision if release else None)
    unknown = bool(person) and person not in people
    shown = Paginator([] if unknown else past.systems_matching(policy, wanted["q"]), 10).get_page(number)
    return {
        "at": moment.at,
        "release": release,
        "gradual": gradual,
        "person": person,
        "unknown": unknown,
        "shown": shown,
        "tables": [past.table(policy, key, people.get(person)) for key in shown],
        "holders": past.by_role(people).items(),
    }
