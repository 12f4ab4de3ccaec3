"""What every console page has."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from apps.accounts.access import user_of
from apps.runs.actions.questions import inbox
from remit.errors import Refused


def page(request: HttpRequest, name: str, context: dict[str, Any]) -> HttpResponse:
    waiting = inbox(user_of(request)).count()
    return render(request, f"runs/console/{name}.html", context | {"page_name": name, "waiting": waiting})


@contextmanager
def telling_refusals(request: HttpRequest) -> Iterator[None]:
    try:
        yield
    except Refused as refusal:
        messages.error(request, str(refusal))
