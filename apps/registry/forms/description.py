"""Turns the configuration's JSON Schema into the plain description from which the browser draws a form."""

from collections.abc import Container, Mapping
from functools import cache
from typing import Any

from django.utils.translation import gettext as _

from apps.registry.forms import layouts
from apps.registry.forms.layouts import Section
from apps.registry.labels import HELP, LEFT_OUT, VALUES, label_of
from remit.policy.schema import Spec

Node = dict[str, Any]
_SCALARS = {"string": "text", "integer": "number", "number": "number", "boolean": "flag"}


def describe(spec: type[Spec]) -> dict[str, Node]:
    """The fields and sections of this kind of part, and of every kind inside it, by name."""
    return {name: _group(name, schema) for name, schema in _definitions(spec).items() if "properties" in schema}


@cache
def _definitions(spec: type[Spec]) -> dict[str, Node]:
    schema = spec.model_json_schema()
    return {spec.__name__: schema, **schema.get("$defs", {})}


def _group(owner: str, schema: Node) -> Node:
    fields = {
        name: _field(owner, name, field, name in schema.get("required", ()))
        for name, field in schema["properties"].items()
        if not _among(layouts.HIDDEN, owner, name)
    }
    sections = [_section(section, fields) for section in layouts.LAYOUTS.get(owner, [])]
    placed = {name for section in sections for names in (section["fields"], *section["variants"]) for name in names}
    if rest := " ".join(name for name in fields if name not in placed):
        sections.append(_section(Section(_("More"), rest, folded=True) if sections else Section("", rest), fields))
    return {"fields": fields, "sections": sections}


def _section(section: Section, fields: Container[str]) -> Node:
    def known(names: str) -> list[str]:
        return [name for name in names.split() if name in fields]

    return section._asdict() | {"fields": known(section.fields), "variants": list(map(known, section.variants))}


def _field(owner: str, name: str, schema: Node, required: bool) -> Node:
    node = _node(schema)
    if source := _look_up(layouts.PICKERS, owner, name):
        every = _among(layouts.TAKES_EVERY, owner, name)
        node |= {"kind": "picks" if node["kind"] == "list" else "pick", "source": source, "every": every}
    elif name in layouts.PARAMETER_LISTS:
        node = {"kind": "parameters"}
    return node | {
        "label": label_of(name, owner),
        "help": _look_up(HELP, owner, name),
        "leftOut": _look_up(LEFT_OUT, owner, name),
        "long": name in layouts.LONG_TEXTS,
        "required": required,
        "nullable": "default" in schema and schema["default"] is None,
        "default": schema.get("default"),
    }


def _node(schema: Node) -> Node:
    options = [option for option in schema.get("anyOf", ()) if option.get("type") != "null"]
    if len(options) == 1:
        return _node(options[0]) | {"blankIsNull": True}
    if (name := schema.get("$ref", "").rpartition("/")[2]) and name != "JsonValue":
        return {"kind": "group", "group": name}
    if "enum" in schema:
        return {"kind": "choice", "options": [[value, VALUES.get(value, value)] for value in schema["enum"]]}
    if schema.get("type") == "array":
        return {"kind": "list", "item": _node(schema.get("items", {}))}
    if schema.get("type") == "object":
        values = schema.get("additionalProperties")
        names = schema.get("propertyNames", {}).get("enum")
        return {"kind": "map", "item": _node(values if isinstance(values, dict) else {}), "names": names}
    return {"kind": _SCALARS.get(schema.get("type", ""), "value")}


def _look_up(table: Mapping[str, Any], owner: str, name: str) -> Any:
    return table.get(f"{owner}.{name}") or table.get(name)


def _among(names: Container[str], owner: str, name: str) -> bool:
    return f"{owner}.{name}" in names or name in names
