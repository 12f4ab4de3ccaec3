"""The admin's frame around these pages, and what they read from a query string."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from apps.admin_frame import framed
from apps.registry.models import Revision
from remit.errors import Refused


def page(
    request: HttpRequest, template: str, title: str, refusal: Refused | None = None, **context: Any
) -> HttpResponse:
    frame = {"title": title, "content_title": title}
    return framed(request, f"changes/{template}.html", refusal, **frame | context)


def number_in(text: str) -> int:
    if not (text.isdecimal() and len(text) < 10):
        raise Http404
    return int(text)


def revision_in(text: str) -> Revision:
    return get_object_or_404(Revision, number=number_in(text))
