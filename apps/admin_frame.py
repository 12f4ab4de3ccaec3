"""Shows a page of our own inside the admin's sidebar and header."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render


def framed(request: HttpRequest, template: str, status: int = 200, /, **context: Any) -> HttpResponse:
    return render(request, template, admin.site.each_context(request) | context, status=status)
