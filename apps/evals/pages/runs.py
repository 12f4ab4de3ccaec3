"""The list of runs, and starting, cancelling and exporting one."""

import json
from typing import Any

from django import forms
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from apps.accounts.access import actor_of, admin_page
from apps.audit.actor import Duty
from apps.evals import actions, queueing, reports
from apps.evals.models import OPEN, Depth, Inquiry, Run, Trial, Trigger
from apps.evals.pages.frame import page
from apps.registry.models import Revision
from apps.registry.serving import draft_revision, live_revision, policy_of
from remit.errors import Refused

# By what they are not, or SQLite would find them by their trigger and then sort them all.
CHANGES = ~Q(trigger__in=sorted({*Trigger} - {Trigger.REVISION, Trigger.KNOWLEDGE}))
_VIEWS = {
    "": (gettext_lazy("All"), Q()),
    "changes": (gettext_lazy("Changes"), CHANGES),
    "moved": (gettext_lazy("Changes that moved a metric"), CHANGES & Q(verdict__in=("worse", "better", "unclear"))),
    "weekly": (gettext_lazy("Weekly"), Q(trigger=Trigger.WEEKLY)),
    "manual": (gettext_lazy("On demand"), Q(trigger=Trigger.MANUAL)),
}


class RunForm(forms.Form):
    revision = forms.IntegerField(label=gettext_lazy("Revision"), min_value=1)
    suite = forms.ChoiceField(label=gettext_lazy("Suite"), required=False)
    depth = forms.ChoiceField(
        label=gettext_lazy("Depth"),
        choices=Depth.choices,
        help_text=gettext_lazy(
            "A quick run needs no browser or language model. A full run uses real sessions and the configured model, "
            "and writes only where a suite is marked as a test copy."
        ),
    )
    repeats = forms.IntegerField(
        label=gettext_lazy("Repeats"),
        initial=1,
        min_value=1,
        max_value=actions.MAX_REPEATS,
        help_text=gettext_lazy("A full run can try each case several times, to expose flaky ones."),
    )
    flat = forms.BooleanField(
        label=gettext_lazy("Compare with the flat baseline"),
        required=False,
        help_text=gettext_lazy("The same cases with one pooled collection and all controllers. It executes nothing."),
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        suites = sorted({key for each in (live_revision(), draft_revision()) for key in policy_of(each).config.suites})
        self.fields["suite"].choices = [("", _("Every suite")), *((key, key) for key in suites)]  # type: ignore[attr-defined]

    def clean_revision(self) -> Revision:
        if revision := Revision.objects.filter(number=self.cleaned_data["revision"]).first():
            return revision
        raise forms.ValidationError(_("There is no such revision."))


@admin_page()
def runs(request: HttpRequest) -> HttpResponse:
    view = request.GET.get("view", "")
    found = Run.objects.filter(_VIEWS.get(view, _VIEWS[""])[1]).defer("systems", "leaks")
    listed = Paginator(found, 40).get_page(request.GET.get("page"))
    return page(request, "runs", _("Eval runs"), runs=listed, view=view, views={k: v[0] for k, v in _VIEWS.items()})


@admin_page(Duty.EDITOR, Duty.APPROVER)
def new(request: HttpRequest) -> HttpResponse:
    current = live_revision() or draft_revision()
    form = RunForm(request.POST or None, initial={"revision": current and current.number, **request.GET.dict()})
    if form.is_valid():
        try:
            return redirect(actions.request_run(actor=actor_of(request), **form.cleaned_data))
        except Refused as refusal:
            form.add_error(None, str(refusal))
    return page(request, "form", _("Run the evals"), form=form, submit=_("Start"))


@admin_page()
def of_revision(request: HttpRequest, number: int) -> HttpResponse:
    return redirect(queueing.for_revision(get_object_or_404(Revision, number=number)))


@admin_page(Duty.EDITOR, Duty.APPROVER)
@require_POST
def cancel(request: HttpRequest, id: int) -> HttpResponse:
    actions.cancel(get_object_or_404(Run, pk=id), actor=actor_of(request))
    return redirect("eval-run", id)


@admin_page(Duty.EDITOR, Duty.APPROVER)
@require_POST
def again(request: HttpRequest, id: int) -> HttpResponse:
    actions.score_again(get_object_or_404(Run, pk=id), actor=actor_of(request))
    return redirect("eval-run", id)


@admin_page()
def export(request: HttpRequest, id: int, extension: str) -> HttpResponse:
    run = get_object_or_404(Run, pk=id)
    formats = {
        "csv": ("text/csv; charset=utf-8", reports.as_csv),
        "json": ("application/json", lambda run: json.dumps(reports.as_json(run), ensure_ascii=False, indent=1)),
        "xml": ("application/xml", reports.as_junit),
    }
    if extension not in formats:
        raise Http404
    content_type, write = formats[extension]
    name = f'attachment; filename="remit-run-{run.pk}.{extension}"'
    return HttpResponse(write(run), content_type=content_type, headers={"Content-Disposition": name})


@admin_page()
def pulse(request: HttpRequest) -> HttpResponse:
    return JsonResponse({"pulse": pulse_now(with_cases="cases" in request.GET)})


def pulse_now(*, with_cases: bool = False) -> str:
    """Changes whenever background work moves on, so that a waiting page knows when to load itself again."""
    watched = (Run, Trial, Inquiry) if with_cases else (Run,)
    counts = [model.objects.filter(state__in=OPEN).count() for model in watched]
    return "-".join(map(str, [*counts, Run.objects.order_by("-pk").values_list("pk", flat=True).first()]))
