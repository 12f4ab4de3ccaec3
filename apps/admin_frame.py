"""Shows a page of our own inside the admin's sidebar and header."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from apps.statuses import status_of
from remit.errors import Refused


def framed(request: HttpRequest, template: str, refusal: Refused | None = None, /, **context: Any) -> HttpResponse:
    context = admin.site.each_context(request) | {"refusal": refusal} | context
    return render(request, template, context, status=status_of(refusal) if refusal else 200)
