"""Columns for what pages and models produce, which may hold anything. They store alike on SQLite and PostgreSQL."""

import json
import re
from typing import Any

from django.db import models

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def storable(text: str) -> str:
    return _UNSTORABLE.sub("\ufffd", text)


class AnyText(models.TextField):  # type: ignore[type-arg]
    """Text in which what no database takes is replaced. With `max_length` it is cut short, so it can be indexed."""

    def get_prep_value(self, value: Any) -> Any:
        return None if value is None else storable(str(value))[: self.max_length]


class OrderedJSON(models.Field):  # type: ignore[type-arg]
    """JSON kept as text, because jsonb refuses NUL and reorders a table's columns. NaN and infinities become null."""

    def get_internal_type(self) -> str:
        return "TextField"

    def get_prep_value(self, value: Any) -> str:
        return storable(json.dumps(value, ensure_ascii=False, default=str))

    def from_db_value(self, value: str | None, expression: Any, connection: Any) -> Any:
        return None if value is None else json.loads(value, parse_constant=lambda name: None)
