"""Checks that a controller's parameters or output are described by a usable JSON Schema."""

import json
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from jsonschema import Draft202012Validator, SchemaError

from remit.language import gettext as _


def check_json_schema(schema: dict[str, Any]) -> None:
    _check(json.dumps(schema))


@lru_cache(maxsize=65536)
def _check(text: str) -> None:
    """Cached, because checking takes a millisecond and every save validates every controller."""
    schema = json.loads(text)
    try:
        Draft202012Validator.check_schema(schema)
    except SchemaError as error:
        message = _("This is not a JSON Schema: at {place}, {detail}")
        raise ValueError(message.format(place=error.json_path, detail=error.message)) from None
    for reference in _references(schema):
        if not reference.startswith("#"):
            raise ValueError(_('"{ref}" points outside the schema. Remit fetches no schemas.').format(ref=reference))


def _references(node: Any) -> Iterator[str]:
    if isinstance(node, dict) and isinstance(node.get("$ref"), str):
        yield node["$ref"]
    for child in node.values() if isinstance(node, dict) else node if isinstance(node, list) else ():
        yield from _references(child)
