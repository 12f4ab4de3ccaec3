"""The admin's frame around an evals page."""

from typing import Any

from django.http import HttpRequest, HttpResponse

from apps.accounts.access import actor_of
from apps.admin_frame import framed
from apps.audit.actor import Duty


def page(request: HttpRequest, template: str, title: str, /, **context: Any) -> HttpResponse:
    frame = {"title": title, "content_title": title, **rights(request)}
    return framed(request, f"evals/{template}.html", **frame | context)


def rights(request: HttpRequest) -> dict[str, bool]:
    actor = actor_of(request)
    return {"may_run": actor.has(Duty.EDITOR, Duty.APPROVER), "may_edit": actor.has(Duty.EDITOR)}
