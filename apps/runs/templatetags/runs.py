"""How recorded values are shown."""

import json
from typing import Any

from django import template

from apps.runs.spreadsheets import cell_of

register = template.Library()
register.filter("cell", lambda value: str(cell_of(value)))


@register.filter
def pretty(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, indent=2)


@register.filter
def pairs(value: Any) -> list[tuple[str, Any]]:
    """A template's `value.items` would find a field that is called "items" first."""
    return list(value.items()) if isinstance(value, dict) else []
