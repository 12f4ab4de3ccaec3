"""Three ways to get cases without typing them: a file, a real session, and the proposed dangerous ones."""

from itertools import islice
from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from apps.accounts.access import actor_of, admin_page
from apps.audit.actor import Duty
from apps.evals import authoring
from apps.evals.pages.frame import page
from apps.registry.models import Revision
from apps.registry.serving import draft_revision, policy_of
from apps.runs.models import Session
from remit.config_files import to_yaml
from remit.errors import Refused
from remit.policy.schema import Case, dump
from remit.scoring.dangerous import propose

MOST_PROPOSED = 300


class OneFile(forms.FileInput):
    template_name = "knowledge/files_input.html"


class SaveForm(forms.Form):
    suite = forms.CharField(label=gettext_lazy("Suite"), max_length=100)
    reason = forms.CharField(label=gettext_lazy("Reason for the change"))


class ImportForm(SaveForm):
    field_order = ["file"]
    file = forms.FileField(label=gettext_lazy("File"), widget=OneFile({"accept": ".csv,.tsv,.xlsx,.yaml,.yml,.json"}))
    suite = forms.CharField(
        label=gettext_lazy("Suite"),
        required=False,
        help_text=gettext_lazy("For cases that name none. Left empty, it is the file's name."),
    )


@admin_page(Duty.EDITOR)
def import_cases(request: HttpRequest) -> HttpResponse:
    form = ImportForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        try:
            return _saved(request, *authoring.import_file(**form.cleaned_data, actor=actor_of(request)))
        except Refused as refusal:
            form.add_error(None, forms.ValidationError(str(refusal).splitlines()))
    return page(request, "import", _("Import cases"), form=form, submit=_("Import"))


@admin_page(Duty.EDITOR)
def from_session(request: HttpRequest, id: UUID) -> HttpResponse:
    case = authoring.case_from(get_object_or_404(Session, pk=id), actor=actor_of(request))
    initial = {"suite": case.expect.system or "sessions", "reason": _("Keep a real session as a case")}
    form = SaveForm(request.POST or None, initial=initial)
    context = {"form": form, "submit": _("Add the case"), "yaml": to_yaml(dump(case))}
    return _save(request, form, [case]) or page(request, "from_session", _("Make a case from a session"), **context)


@admin_page(Duty.EDITOR)
def dangerous(request: HttpRequest) -> HttpResponse:
    system = request.GET.get("system")
    policy = policy_of(draft_revision())
    proposals = list(islice(propose(policy, system or None), MOST_PROPOSED))
    form = SaveForm(request.POST or None, initial={"suite": "dangerous", "reason": _("Add dangerous cases")})
    ticked = set(request.POST.getlist("case"))
    context = {"form": form, "submit": _("Add the ticked cases"), "proposals": proposals, "ticked": ticked}
    context |= {"more": len(proposals) == MOST_PROPOSED, "systems": list(policy.systems), "system": system}
    accepted = [proposal.case for proposal in proposals if proposal.case.key in ticked]
    return _save(request, form, accepted) or page(request, "dangerous", _("Dangerous cases"), **context)


def _save(request: HttpRequest, form: SaveForm, cases: list[Case]) -> HttpResponse | None:
    if not form.is_valid():
        return None
    try:
        if not cases:
            raise Refused(_("Tick at least one case."))
        suite, reason = form.cleaned_data["suite"], form.cleaned_data["reason"]
        return _saved(request, authoring.add_cases({suite: cases}, actor=actor_of(request), reason=reason), len(cases))
    except Refused as refusal:
        form.add_error(None, str(refusal))
        return None


def _saved(request: HttpRequest, revision: Revision, count: int) -> HttpResponse:
    message = _("Cases saved: {count}. The draft is at revision {number}.")
    messages.success(request, message.format(count=count, number=revision.number))
    return redirect("eval-of-revision", revision.number)
