"""Starting a task, and following it."""

from typing import Any
from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from apps.accounts.access import actor_of, user_of
from apps.runs import pictures, spreadsheets
from apps.runs.actions import sessions
from apps.runs.actions.logins import policy_serving
from apps.runs.console import timeline
from apps.runs.console.layout import page, telling_refusals
from apps.runs.models import Session
from apps.runs.revisions import system_name
from apps.runs.visibility import find_session
from remit.policy.compiled import Policy

SESSIONS_PER_PAGE = 15
SUGGESTIONS = 6


@login_required
def home(request: HttpRequest) -> HttpResponse:
    user, given = user_of(request), request.POST or request.GET
    if request.method == "POST":
        with telling_refusals(request):
            started = sessions.start_session(user, given.get("task", ""), given.get("url") or given.get("start", ""))
            return redirect("console-session", started.pk)
    policy = policy_serving(user)
    usable = policy.usable_systems(user.role_set)
    recent = Paginator(user.sessions.defer("memory"), SESSIONS_PER_PAGE).get_page(request.GET.get("page"))
    context = {
        "given": given,
        "systems": [(policy.systems[key].start_url, system_name(policy, key)) for key in usable],
        "suggestions": _suggestions(policy, usable, user.role_set),
        "recent": recent,
        "rows": [(session, system_name(policy, session.system)) for session in recent],
    }
    return page(request, "home", context)


@never_cache
@login_required
def session(request: HttpRequest, pk: UUID) -> HttpResponse:
    """A follow-up is posted to the page itself, so that a refused one keeps its text."""
    if request.method == "POST":
        with telling_refusals(request):
            sessions.follow_up(_own(request, pk), request.POST.get("task", ""), actor=actor_of(request))
            return redirect("console-session", pk)
    return page(request, "session", timeline.context_of(_own(request, pk)) | {"given": request.POST})


@never_cache
@login_required
def live(request: HttpRequest, pk: UUID) -> HttpResponse:
    """The parts of the page that change, or 204 while they are still as `version` had them."""
    found = _own(request, pk)
    if request.GET.get("version") == timeline.version_of(found):
        return HttpResponse(status=204)
    return render(request, "runs/console/live.html", timeline.context_of(found))


@login_required
@require_POST
def control(request: HttpRequest, pk: UUID) -> HttpResponse:
    found, actor = _own(request, pk), actor_of(request)
    with telling_refusals(request):
        match request.POST.get("do"):
            case "stop":
                sessions.stop_session(found, actor=actor)
            case "pause" | "resume" as wish:
                sessions.pause_session(found, wish == "pause", actor=actor)
            case "helpful" | "unhelpful" as verdict:
                sessions.rate_session(found, verdict == "helpful", actor=actor)
            case _:
                raise Http404
    return redirect("console-session", pk)


@login_required
def table(request: HttpRequest, pk: UUID, number: int, kind: str) -> HttpResponse:
    return spreadsheets.download(get_object_or_404(_own(request, pk).exchanges, number=number), kind)


@login_required
def picture(request: HttpRequest, pk: int) -> HttpResponseBase:
    return pictures.serve(user_of(request), pk)


def _own(request: HttpRequest, pk: UUID) -> Session:
    return find_session(user_of(request).sessions.all(), pk)


def _suggestions(policy: Policy, systems: list[str], roles: frozenset[str]) -> list[dict[str, Any]]:
    """Example requests of the read-only controllers that this person holds, spread over their systems."""
    found: list[tuple[int, dict[str, Any]]] = []
    for key in systems[:SUGGESTIONS]:
        held = policy.at_home(key, roles).controllers.values()
        harmless = (each for each in held if each.implementation and not each.writes)
        place = {"system": system_name(policy, key), "url": policy.systems[key].start_url}
        found += enumerate({"task": each.examples[0], **place} for each in harmless if each.examples)
    return [suggestion for _, suggestion in sorted(found, key=lambda pair: pair[0])[:SUGGESTIONS]]
