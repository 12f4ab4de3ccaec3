"""Turns what a session did in the page into a `browser` controller, with typed values as parameters."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, Protocol
from urllib.parse import parse_qsl, unquote

from remit.capabilities.importing.operation import described
from remit.errors import Refused
from remit.language import gettext as _
from remit.policy import urls

_ACTIONS = {"navigate": "goto", "click": "click", "input": "fill", "select_dropdown": "choose", "send_keys": "press"}
_ID_LIKE = re.compile(r"[A-Za-z]+-\d[\w-]*|\d+", re.ASCII)


class Traced(Protocol):
    """A step of a session's trace."""

    @property
    def kind(self) -> str: ...
    @property
    def action(self) -> str: ...
    @property
    def system(self) -> str | None: ...
    @property
    def url(self) -> str: ...
    @property
    def input(self) -> Any: ...
    @property
    def error(self) -> str: ...
    @property
    def verdict(self) -> str: ...
    @property
    def writes(self) -> bool: ...


def can_save(steps: Sequence[Traced]) -> bool:
    return any(_replayable(step) and step.action in _ACTIONS for step in steps)


def controller_from(
    steps: Sequence[Traced], *, task: str, system: str, base_url: str, owner: str = ""
) -> dict[str, Any]:
    """It claims no requests, so the guard judges what its steps send just as it did in the session."""
    own = [step for step in steps if step.system == system]
    if not can_save(own):
        raise Refused(_("This session did nothing in the pages of {system} that could be saved.").format(system=system))
    recorder = _Recorder(task, base_url)
    declared = list(recorder.steps([step for step in own if _replayable(step)]))
    writes = any(step.writes for step in own)
    return {
        "description": described(system, task),
        "examples": [task],
        "owner": owner,
        "version": "1.0.0",
        "allowed_business_systems": [system],
        "side_effects": "write_global" if writes else "read_only",
        "danger_level": "medium" if writes else "low",
        "parameters": {"type": "object", "properties": recorder.parameters, "required": list(recorder.parameters)},
        "browser": [*declared, {"action": "read_text", "selector": "body"}],
    }


def _replayable(step: Traced) -> bool:
    return step.kind == "browser" and not step.error and step.verdict != "deny"


class _Recorder:
    def __init__(self, task: str, base_url: str) -> None:
        self._task, self._base_url = task, base_url
        self.parameters: dict[str, dict[str, Any]] = {}

    def steps(self, traced: Sequence[Traced]) -> Iterator[dict[str, str]]:
        lost = True  # at the start, and after a move that cannot be declared, such as going back or changing tabs
        for step in traced:
            action, given = _ACTIONS.get(step.action), step.input or {}
            if action == "goto":
                yield self._goto(urls.resolve(step.url or self._base_url, given["url"]))
            elif action:
                if lost:
                    yield self._goto(step.url)
                yield self._act(action, given)
            lost = step.action in ("go_back", "switch", "close") or (lost and not action)

    def _act(self, action: str, given: dict[str, Any]) -> dict[str, str]:
        if action == "press":
            return {"action": action, "value": given["keys"]}
        element = given.get("element") or {}
        label, selector = element.get("label", "").strip(), element.get("selector", "")
        if not (label or selector):
            raise Refused(_("The session used something in the page that has no label or selector to find it by."))
        if action == "click":
            if element.get("tag") == "a" and label and (general := self._link(label)) != label:
                return {"action": action, "label": general}
            return {"action": action, "selector": selector} if selector else {"action": action, "label": label}
        field = re.search(r"""name=["']?([^"'\]]+)|#([\w-]+)$""", selector)
        value = self._parameter(field[1] or field[2] if field else label, given["text"], label)
        return {"action": action, **({"selector": selector} if selector else {"label": label}), "value": value}

    def _link(self, label: str) -> str:
        """A link that shows what was typed, or a reference from the request, is another link next time."""
        typed = any(schema["examples"] == [label] for schema in self.parameters.values())
        return self._parameter("link", label) if typed else self._generalised(label, "link")

    def _goto(self, url: str) -> dict[str, str]:
        """Parts of the address that the request spelled out become parameters."""
        address = urls.parse(url)
        if address is None:
            raise Refused(_("The session did not start on a web page."))
        start = self._base_url if address.url.startswith(self._base_url + "/") else address.origin
        path = (address.origin + address.path).removeprefix(start)
        parts = [self._generalised(unquote(part), "id") for part in path.split("/")]
        path = "/".join(new if "{" in new else old for old, new in zip(path.split("/"), parts, strict=True))
        query = "&".join(map(self._query_field, address.query.removeprefix("?").split("&")))
        prefix = "" if start == self._base_url else start
        return {"action": "goto", "value": prefix + path + (f"?{query}" if query else "") + address.fragment}

    def _query_field(self, field: str) -> str:
        for name, value in parse_qsl(field):
            if self._mentions(value):
                return f"{field.partition('=')[0]}={self._parameter(name, value)}"
        return field

    def _generalised(self, text: str, name: str) -> str:
        def replace(match: re.Match[str]) -> str:
            if not self._mentions(match[0]):
                return match[0]
            return self._parameter(text[: match.start()] or name, match[0], pattern=_shape(match[0]))

        return _ID_LIKE.sub(replace, text)

    def _mentions(self, value: str) -> bool:
        return bool(re.search(rf"(?<![A-Za-z0-9]){re.escape(value)}(?![A-Za-z0-9])", self._task, re.IGNORECASE))

    def _parameter(self, wording: str, value: str, title: str = "", pattern: str = "") -> str:
        """One parameter for each distinct value, whose placeholder is returned."""
        name = next((name for name, schema in self.parameters.items() if schema["examples"] == [value]), None)
        if name is None:
            name = re.sub(r"^[\d_]+", "", re.sub(r"\W+", "_", wording.lower())).strip("_")[:40] or "value"
            name += f"_{len(self.parameters) + 1}" if name in self.parameters else ""
            details = {"title": title[:80], "pattern": pattern, "default": "" if self._mentions(value) else value}
            self.parameters[name] = {"type": "string", "examples": [value]} | {k: v for k, v in details.items() if v}
        return f"{{{name}}}"


def _shape(value: str) -> str:
    return r"^\d+$" if value.isdecimal() else r"^[A-Za-z]+-\d[\w-]*$"
