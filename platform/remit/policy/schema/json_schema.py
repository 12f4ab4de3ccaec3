"""Checks that a controller's parameters or output are described by a usable JSON Schema."""

import json
import re
from collections.abc import Iterator
from typing import Any

import jsonschema_rs

from remit.language import gettext as _

_DRAFT = "https://json-schema.org/draft/2020-12/schema"


def check_json_schema(schema: dict[str, Any]) -> None:
    """With jsonschema-rs, because jsonschema takes a millisecond for each and a configuration may have thousands."""
    try:
        jsonschema_rs.meta.validate(json.loads(json.dumps(schema)) | {"$schema": _DRAFT})
        for pattern in _texts_under("pattern", schema):
            re.compile(pattern)
    except jsonschema_rs.ValidationError as error:
        raise _not_a_schema(".".join(map(str, ["$", *error.instance_path])), error.message) from None
    except re.error as error:
        raise _not_a_schema("pattern", error.msg) from None
    for reference in _texts_under("$ref", schema):
        if not reference.startswith("#"):
            raise ValueError(_('"{ref}" points outside the schema. Remit fetches no schemas.').format(ref=reference))


def _not_a_schema(place: str, detail: str) -> ValueError:
    return ValueError(_("This is not a JSON Schema: at {place}, {detail}").format(place=place, detail=detail))


def _texts_under(keyword: str, node: Any) -> Iterator[str]:
    if isinstance(node, dict) and isinstance(node.get(keyword), str):
        yield node[keyword]
    for child in node.values() if isinstance(node, dict) else node if isinstance(node, list) else ():
        yield from _texts_under(keyword, child)
