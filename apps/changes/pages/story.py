"""One controller's past: who switched it on, who approved that, and which sessions used it."""

from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from apps.accounts.access import admin_page
from apps.changes import turns
from apps.changes.pages.frame import page, revision_in
from apps.runs.models import Step

_EXAMINED_HERE = 20  # revisions that no worker has come to yet
_CALLS = 50


@admin_page()
def story(request: HttpRequest, key: str) -> HttpResponse:
    return _story(request, key, turns.catch_up(_EXAMINED_HERE))


@admin_page()
def step_origin(request: HttpRequest, pk: int) -> HttpResponse:
    step = get_object_or_404(Step.objects.exclude(controller="").select_related("exchange"), pk=pk)
    complete = turns.catch_up(_EXAMINED_HERE)
    turn = turns.allowing(step) if complete and step.verdict != "deny" else None
    return _story(request, step.controller, complete, step=step, origin=turns.with_releases([turn] if turn else []))


def _story(request: HttpRequest, key: str, complete: bool, **context: Any) -> HttpResponse:
    shown = Paginator(turns.of(key), 25).get_page(request.GET.get("page"))
    since = revision_in(request.GET["since"]) if "since" in request.GET else None
    steps = Step.objects.filter(controller=key).exclude(verdict="deny").exclude(kind=Step.Kind.INTENT)
    steps = steps.filter(revision__gte=since.number).order_by("pk") if since else steps.order_by("-pk")
    calls = steps.values("session", "session__task", "person", "revision", "created_at", "error")[:_CALLS]
    context |= {"shown": shown, "events": turns.with_releases(shown), "since": since, "calls": calls}
    return page(request, "story", _("The history of {key}").format(key=key), key=key, complete=complete, **context)
