"""The "Try it" page."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from apps.accounts.access import actor_of, admin_page
from apps.admin_frame import framed
from apps.audit.actor import Duty
from apps.knowledge.pages.forms import TrialForm
from apps.knowledge.trials import Trial, save_as_case
from apps.registry import serving
from remit.capabilities.presenting import for_people
from remit.errors import Unavailable
from remit.policy.page import PageContent


@admin_page()
def try_it(request: HttpRequest) -> HttpResponse:
    """The question is in the query string, so that a result can be linked to. A POST saves it as a case."""
    form = TrialForm(request.GET if request.GET.get("url") else None, initial=request.GET.dict())
    given = form.cleaned_data if form.is_valid() else {}
    revision = given.get("revision") or serving.draft_revision()
    policy = serving.policy_of(revision)
    form.offer_roles({key: role.display_name or key for key, role in policy.config.roles.items()})
    context: dict[str, Any] = {"form": form, "revision": revision, "live": serving.live_revision()}
    if given:
        content = PageContent(given["title"], given["text"])
        trial = Trial(policy, given["url"], frozenset(given["roles"]), given["request"], content)
        if request.method == "POST":
            return _save(request, trial)
        context |= _results(trial) | {"may_save": trial.request and actor_of(request).has(Duty.EDITOR)}
    return framed(request, "knowledge/try_it.html", title=_("Try it"), **context)


def _save(request: HttpRequest, trial: Trial) -> HttpResponse:
    revision = save_as_case(trial, actor=actor_of(request))
    messages.success(request, _("Saved as an eval case, in revision {number}.").format(number=revision.number))
    return redirect(request.get_full_path())


def _results(trial: Trial) -> dict[str, Any]:
    assembly = trial.assembly
    results: dict[str, Any] = {"trial": trial, "system": trial.policy.systems.get(assembly.system or "")}
    confidences: dict[str, float] = {}
    try:
        results |= {"plan": trial.plan, "ranking": trial.ranking}
        confidences = {candidate.key: candidate.confidence for candidate in trial.plan.candidates}
    except Unavailable as error:  # routing and the assembly need no service, and are still worth seeing
        results["outage"] = str(error)
    offers = {**assembly.controllers, **assembly.workflows}
    ranked = sorted(offers, key=lambda key: -confidences.get(key, 0))
    held = [(key, for_people(offers[key].description), confidences.get(key)) for key in ranked]
    return results | {"held": held, "withheld": sorted(assembly.withheld.items())}
