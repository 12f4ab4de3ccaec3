"""The actions that are not controllers: the safe part of browser-use's own, under its names, and Remit's few."""

import json
from contextlib import suppress
from typing import Any, NamedTuple

from remit.agent.navigator.results import compact
from remit.policy.schema.controllers import ActionGroup

_TYPES = {str: "string", int: "integer", float: "number", bool: "boolean"}


class Action(NamedTuple):
    group: ActionGroup | None  # of browser_core. None is for Remit's own, which need no grant
    description: str
    parameters: dict[str, Any]  # a JSON Schema


def _action(group: ActionGroup | None, description: str, required: dict[str, type], **optional: type) -> Action:
    properties = {name: {"type": _TYPES[kind]} for name, kind in (required | optional).items()}
    return Action(group, description, {"type": "object", "properties": properties, "required": list(required)})


ACTIONS = {
    "click": _action("interact", "", {"index": int}),
    "input": _action(
        "interact", "Replaces a field's text; clear=false appends.", {"index": int, "text": str}, clear=bool
    ),
    "select_dropdown": _action("interact", "Picks an option by its exact text.", {"index": int, "text": str}),
    "send_keys": _action("interact", "Such as Enter, Escape or Control+a.", {"keys": str}),
    "navigate": _action("navigate", "", {"url": str}, new_tab=bool),
    "go_back": _action("navigate", "", {}),
    "switch": _action("tabs", "Goes to another tab.", {"tab_id": str}),
    "close": _action("tabs", "Closes a tab.", {"tab_id": str}),
    "scroll": _action("read", "index scrolls inside an element.", {}, down=bool, pages=float, index=int),
    "find_text": _action("read", "Scrolls to this text.", {"text": str}),
    "search_page": _action("read", "Finds text in the whole page, with what is around it.", {"pattern": str}),
    "find_elements": _action("read", "Lists the elements that match a CSS selector.", {"selector": str}),
    "extract": _action("read", "Gives the whole page as Markdown.", {}, start_from_char=int, extract_links=bool),
    "dropdown_options": _action("read", "", {"index": int}),
    "wait": _action("read", "", {}, seconds=float),
    "find_tools": _action(None, "Looks for more actions, controllers, permissions and systems.", {"query": str}),
    "search_knowledge": _action(None, "Searches this system's documents.", {"query": str}),
    "switch_system": _action(None, "Opens another system, by its key.", {"system": str}),
    "ask_person": _action(None, "Asks for a value or a choice that only the person knows.", {"question": str}),
    "done": _action(None, "Ends the task. text is your whole answer.", {"text": str}, success=bool),
}

# browser-use's finer options. They work, and are not worth their tokens in every prompt.
_UNLISTED = {
    "search_page": ("regex", "case_sensitive", "context_chars", "css_scope", "max_results"),
    "find_elements": ("attributes", "max_results", "include_text"),
}


def arguments_for(name: str, given: dict[str, Any]) -> dict[str, Any]:
    """Drops nulls and unknown names, and converts what a model with no schema writes, such as "12" for 12."""
    kinds = {field: schema["type"] for field, schema in ACTIONS[name].parameters["properties"].items()}
    known = {*kinds, *_UNLISTED.get(name, ())}
    return {key: _as(kinds.get(key), value) for key, value in given.items() if key in known and value is not None}


def _as(kind: str | None, value: Any) -> Any:
    if kind == "string":
        return value if isinstance(value, str) else compact(value)
    if kind and isinstance(value, str):
        with suppress(ValueError):
            value = json.loads(value.lower())
    return int(value) if kind == "integer" and isinstance(value, float) and value.is_integer() else value


def name_for(key: str) -> str:
    """What a model calls a controller, which must not take the place of a built-in action."""
    return f"controller:{key}" if key in ACTIONS else key


def key_for(name: str) -> str:
    return name.removeprefix("controller:")
