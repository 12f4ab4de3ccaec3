"""Reads an OpenAPI 3 or Swagger 2 document, and turns its schemas into self-contained JSON Schema."""

import json
from typing import Any
from urllib.parse import unquote, urlsplit

import yaml
from pydantic_core import to_jsonable_python

from remit.capabilities.templates import fill_text
from remit.errors import Refused
from remit.language import gettext as _

MAX_BYTES = 30 * 1024 * 1024
MAX_DEPTH = 3  # deeper parts of a body are passed on unchecked, which keeps a model's prompt small
_KEPT = (
    *("type", "title", "description", "enum", "const", "default", "format", "pattern", "multipleOf"),
    *("minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems", "uniqueItems"),
)


class Unusable(Exception):
    """One operation cannot be imported. The others still can."""


class _Loader(yaml.CSafeLoader):
    """YAML 1.2, as OpenAPI prescribes: `no`, `on` and `2024-01-01` are text."""


def _boolean(loader: _Loader, node: yaml.ScalarNode) -> bool | str:
    text = str(node.value)
    return text.lower() == "true" if text.lower() in ("true", "false") else text


_Loader.add_constructor("tag:yaml.org,2002:bool", _boolean)
for _tag in ("timestamp", "value"):
    _Loader.add_constructor(f"tag:yaml.org,2002:{_tag}", lambda loader, node: node.value)


class Document:
    def __init__(self, content: bytes) -> None:
        if len(content) > MAX_BYTES:
            raise Refused(_("An API document can be up to {limit} MB.").format(limit=MAX_BYTES >> 20))
        data = _parse(content)
        if not (
            isinstance(data, dict) and data.keys() & {"openapi", "swagger"} and isinstance(data.get("paths"), dict)
        ):
            raise Refused(_('This is not an OpenAPI 3 or Swagger 2 document: it needs a version and "paths".'))
        self.data: dict[str, Any] = data

    def base_path(self, *overrides: dict[str, Any]) -> str:
        """Only the path is taken. The host is always the system's own."""
        servers = next((part["servers"] for part in (*overrides, self.data) if part.get("servers")), None)
        if not servers:
            return str(self.data.get("basePath", "")).rstrip("/")
        values = {name: variable.get("default", "") for name, variable in servers[0].get("variables", {}).items()}
        path = urlsplit(fill_text(servers[0].get("url", ""), values)).path.strip("./")
        return f"/{path}" if path else ""

    def resolve(self, node: Any) -> dict[str, Any]:
        for _hop in range(20):
            if not isinstance(node, dict) or "$ref" not in node:
                return node if isinstance(node, dict) else {}
            node = self._target(node["$ref"]) | {key: value for key, value in node.items() if key != "$ref"}
        raise Unusable(_("Its references go round in a circle."))

    def schema(self, node: Any, depth: int = 0) -> dict[str, Any]:
        source = self._merged(node, 0)
        if source.get("type") == "file" or source.get("format") == "binary":
            return {"format": "binary"}
        schema = {key: source[key] for key in _KEPT if _is_plain(source.get(key))} | _bounds(source)
        if "description" in schema:
            schema["description"] = " ".join(str(schema["description"]).split())[:300]
        if isinstance(source.get("example"), str | int | float):
            schema["examples"] = [source["example"]]
        if depth < MAX_DEPTH:
            schema |= self._children(source, depth + 1)
        return to_jsonable_python(schema)  # type: ignore[no-any-return]

    def _children(self, source: dict[str, Any], depth: int) -> dict[str, Any]:
        found: dict[str, Any] = {}
        if "items" in source:
            found["items"] = self.schema(source["items"], depth)
        if choices := source.get("oneOf") or source.get("anyOf"):
            found["anyOf"] = [self.schema(choice, depth) for choice in choices]
        fields = {
            str(name): part for name, part in source["properties"].items() if not self.resolve(part).get("readOnly")
        }
        if fields:
            found["properties"] = {name: self.schema(part, depth) for name, part in fields.items()}
        if needed := [name for name in dict.fromkeys(source["required"]) if name in fields]:
            found["required"] = needed
        return found

    def _merged(self, node: Any, depth: int) -> dict[str, Any]:
        """A schema with its `allOf` folded in."""
        own = self.resolve(node)
        parts = [self._merged(part, depth + 1) for part in own.get("allOf", ()) if depth < 5] + [own]
        merged = {key: value for part in parts for key, value in part.items()}
        merged["properties"] = {name: field for part in parts for name, field in (part.get("properties") or {}).items()}
        merged["required"] = [
            name for part in parts if isinstance(part.get("required"), list) for name in part["required"]
        ]
        return merged

    def _target(self, reference: str) -> dict[str, Any]:
        if not reference.startswith("#/"):
            raise Unusable(_("It refers to another file, {ref}. Bundle the document first.").format(ref=reference))
        node: Any = self.data
        try:
            for part in unquote(reference).split("/")[1:]:
                node = node[int(part) if isinstance(node, list) else part.replace("~1", "/").replace("~0", "~")]
            return dict(node)
        except (LookupError, TypeError, ValueError):
            raise Unusable(_("It refers to {ref}, which the document lacks.").format(ref=reference)) from None


def _is_plain(value: Any) -> bool:
    """A scalar or a list of them. Anything deeper may be YAML aliases that unfold without end."""
    parts = value if isinstance(value, list) else [value]
    return value not in (None, "") and not any(isinstance(part, dict | list) for part in parts)


def _bounds(source: dict[str, Any]) -> dict[str, Any]:
    """Before OpenAPI 3.1, an exclusive bound was a flag on the inclusive one."""
    pairs = (("exclusiveMinimum", "minimum"), ("exclusiveMaximum", "maximum"))
    bounds = {key: source.get(plain) if source.get(key) is True else source.get(key) for key, plain in pairs}
    return {key: value for key, value in bounds.items() if value is not None and value is not False}


def _parse(content: bytes) -> Any:
    try:
        try:
            return json.loads(content)
        except ValueError:
            return yaml.load(content, _Loader)
    except (yaml.YAMLError, RecursionError) as error:
        detail = " ".join(str(error).split())
        raise Refused(_("This is neither JSON nor YAML in UTF-8: {detail}").format(detail=detail)) from None
