"""The change request, with its evidence and what each person can do about it."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from apps.accounts.access import actor_of, admin_page
from apps.audit.actor import Actor, Duty
from apps.changes import findings
from apps.changes.actions import releasing, reviewing
from apps.changes.models import Review
from apps.changes.pages.frame import number_in, page, revision_in
from apps.changes.request import ChangeRequest, gradual_release, pending, up_to
from apps.evals.clearance import objection_to_full_run
from apps.evals.pages.runs import pulse_now
from apps.evals.replay import flipped_calls
from apps.registry import diffs, serving
from remit.errors import Refused


@admin_page()
def change_request(request: HttpRequest) -> HttpResponse:
    refusal = None
    if request.method == "POST":
        try:
            return _decide(request)
        except Refused as refused:
            refusal = refused
    chosen = revision_in(request.GET["revision"]) if "revision" in request.GET else None
    if chosen and (live := serving.live_revision()) and chosen.number <= live.number and not refusal:
        return redirect(chosen)
    change = up_to(chosen) if chosen else pending()
    shared = {"gradual": gradual_release(), "draft": serving.draft_revision(), "typed": request.POST.get("reason")}
    details = _evidence(change, request) | _choices(change, actor_of(request)) if change else {}
    return page(request, "request", _("Review and release"), refusal, change=change, **shared, **details)


@require_POST
@admin_page(Duty.EDITOR, Duty.APPROVER)
def revert(request: HttpRequest, number: str) -> HttpResponse:
    save = revision_in(number)
    reason = request.POST.get("reason") or _("Revert revision {number}, which is not ready").format(number=save.number)
    try:
        reviewing.revert(save, actor=actor_of(request), reason=reason)
        messages.success(request, _("Revision {number} is taken out of the draft.").format(number=save.number))
    except Refused as refusal:
        messages.error(request, str(refusal))
    return redirect("changes-pending")


def _decide(request: HttpRequest) -> HttpResponse:
    actor, form = actor_of(request), request.POST
    actor.require(Duty.EDITOR, Duty.APPROVER)
    revision, live = revision_in(form.get("revision", "")), number_in(form.get("live", ""))
    verb, reason = form.get("verb", ""), form.get("reason", "")
    if verb in Review.Kind.values:
        review = reviewing.review(revision, verb, actor=actor, comment=reason, live=live)
        messages.success(request, review.get_kind_display())
        return redirect(request.get_full_path())
    share = number_in(form.get("share", "100"))
    releasing.release(revision, actor=actor, reason=reason, share=share, override=verb == "override", live=live)
    message = _("Revision {number} now serves {share}% of people.")
    messages.success(request, message.format(number=revision.number, share=share))
    return redirect("changes-releases")


def _evidence(change: ChangeRequest, request: HttpRequest) -> dict[str, Any]:
    shifts, destinations = findings.shifts(*change.policies), findings.new_destinations(*change.policies)
    return {
        "concerns": [findings.sentence(concern) for concern in change.concerns[:20]],
        "saves": Paginator(change.saves.select_related("takeback"), 25).get_page(request.GET.get("saves")),
        "parts": Paginator(diffs.between(change.live, change.revision), 25).get_page(request.GET.get("parts")),
        "shifts": Paginator(shifts, 50).get_page(request.GET.get("shifts")),
        "destinations": Paginator(destinations, 25).get_page(request.GET.get("destinations")),
        "lints": Paginator(findings.lints(change), 25).get_page(request.GET.get("lints")),
        "calls": flipped_calls(change.live, change.revision),
        "pulse": change.evidence.pending and change.blocked and pulse_now(),
    }


def _choices(change: ChangeRequest, actor: Actor) -> dict[str, Any]:
    obstacles = change.obstacles(actor)
    try:
        releasing.require_own(change, actor)
    except Refused as refusal:
        obstacles = obstacles or [str(refusal)]
    may_act = actor.has(Duty.EDITOR, Duty.APPROVER)
    return {
        "may_act": may_act,
        "may_run_in_full": may_act and change.has_cases and not objection_to_full_run(change.revision, actor),
        "is_approver": actor.has(Duty.APPROVER),
        "may_approve": change.may_approve(actor) and not change.approval,
        "may_override": actor.administrator,
        "obstacles": obstacles,
        "shares": releasing.shares_open(change),
    }
