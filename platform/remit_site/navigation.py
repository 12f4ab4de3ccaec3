"""The admin's sidebar, gathered from each app's `navigation.GROUPS`."""

from importlib import import_module
from typing import Any

from django.http import HttpRequest

_ORDER = ["dashboard", "registry", "knowledge", "changes", "evals", "runs", "accounts", "audit"]


def sidebar(request: HttpRequest) -> list[dict[str, Any]]:
    return [group for app in _ORDER for group in import_module(f"apps.{app}.navigation").GROUPS]
