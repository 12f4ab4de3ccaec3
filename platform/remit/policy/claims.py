"""The traffic that a controller claims as its own."""

import json
from collections.abc import Iterator
from typing import Any

from remit.policy import urls
from remit.policy.schema import Controller, RequestPattern, System
from remit.policy.schema.controllers import PLACEHOLDER


def claims_of(controller: Controller, system: System) -> list[RequestPattern]:
    """Its `requests`; or, left out, an http controller's own method, path and fixed fields."""
    if controller.requests is not None or controller.http is None:
        return controller.requests or []
    call, home = controller.http, urls.parse(system.home)
    fields: dict[str, list[str]] = {}
    varying = set()
    for name, text in _leaves([call.query, call.form, call.json_body], None):
        if PLACEHOLDER.search(text):
            varying.add(name)
        elif name is not None:
            fields.setdefault(name, []).append(text)
    path = (home.path.rstrip("/") if home else "") + PLACEHOLDER.sub("*", call.path)
    fixed = {name: values for name, values in fields.items() if name not in varying}
    return [RequestPattern(method=call.method, path=path, fields=fixed)]


def _leaves(node: Any, name: str | None) -> Iterator[tuple[str | None, str]]:
    """Each value with the key that it stands directly under. A list's name holds all that is in the list."""
    if isinstance(node, dict):
        for key, child in node.items():
            yield from _leaves(child, key)
        if name is not None:
            yield name, "{nested}"
    elif isinstance(node, list):
        for child in node:
            yield from _leaves(child, name)
    elif node is not None:
        yield name, node if isinstance(node, str) else json.dumps(node)
