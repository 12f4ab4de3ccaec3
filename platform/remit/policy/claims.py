"""The traffic that a controller claims as its own."""

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from threading import Lock
from typing import Any

from cachetools import LRUCache, cached

from remit.policy import urls
from remit.policy.schema import Controller, RequestPattern, System
from remit.policy.schema.controllers import PLACEHOLDER, HttpCall


def claims_of(controller: Controller, system: System) -> list[RequestPattern]:
    """Its `requests`; or, left out, an http controller's own method, path and fixed fields."""
    if controller.requests is not None or controller.http is None:
        return controller.requests or []
    return _own_request(controller.http, system.home)[1]


@cached(LRUCache(50_000), key=lambda call, home: (id(call), home), lock=Lock())
def _own_request(call: HttpCall, home: str) -> tuple[HttpCall, list[RequestPattern]]:
    """Revisions share their unchanged parts. The call is kept with its claims, so that its id is not used again."""
    fields: dict[str, list[str]] = {}
    varying = set()
    for name, text in _leaves([_as_read(call.query), _as_read(call.form), call.json_body], None):
        if PLACEHOLDER.search(text):
            varying.add(name)
        elif name is not None:
            fields.setdefault(name, []).append(text)
    base = urls.parse(home)
    path = (base.path.rstrip("/") if base else "") + PLACEHOLDER.sub("*", call.path)
    fixed = {name: values for name, values in fields.items() if name not in varying}
    return call, [RequestPattern(method=call.method, path=path, fields=fixed)]


def _as_read(form: Mapping[str, Any] | None) -> dict[str, list[Any]]:
    """A query or form as the guard will read it once it is sent: JSON in a value is opened, and 8.0 is 8."""
    lists = {name: value if isinstance(value, list) else [value] for name, value in (form or {}).items()}
    return {name: [_value_as_read(value) for value in values if value is not None] for name, values in lists.items()}


def _value_as_read(value: Any) -> Any:
    if isinstance(value, str) and value.lstrip().startswith(("{", "[")):
        with suppress(ValueError):
            return json.loads(value, parse_float=str)
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _leaves(node: Any, name: str | None) -> Iterator[tuple[str | None, str]]:
    """Each value with the key that it stands directly under. A list's name holds all that is in the list."""
    if isinstance(node, dict):
        for key, child in node.items():
            yield from _leaves(child, key)
        if name is not None:
            yield name, "{nested}"
    elif isinstance(node, list):
        for child in node:
            yield from _leaves("null" if child is None else "" if child == [] else child, name)
    elif node is not None:
        yield name, node if isinstance(node, str) else json.dumps(node)
