from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render


def page(request: HttpRequest, name: str, title: str, **context: Any) -> HttpResponse:
    return render(request, f"knowledge/{name}.html", admin.site.each_context(request) | {"title": title} | context)
