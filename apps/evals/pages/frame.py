"""The admin's frame around an evals page."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from apps.accounts.access import actor_of
from apps.audit.actor import Duty


def page(request: HttpRequest, template: str, title: str, /, **context: Any) -> HttpResponse:
    frame = {**admin.site.each_context(request), "title": title, "content_title": title, **rights(request)}
    return render(request, f"evals/{template}.html", frame | context)


def rights(request: HttpRequest) -> dict[str, bool]:
    actor = actor_of(request)
    return {"may_run": actor.has(Duty.EDITOR, Duty.APPROVER), "may_edit": actor.has(Duty.EDITOR)}
