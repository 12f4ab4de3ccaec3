"""Two short forms of a parameter schema: one for a model to read, and one to constrain its reply."""

from typing import Any

from remit.agent.navigator.results import compact

_SIMPLE = {"type", "description", "title"}


def signature(schema: dict[str, Any]) -> str:
    """Such as `{order: string (its number), note?: string}`. What this form cannot say is left as JSON Schema."""
    if schema.keys() - {"properties", "required", "additionalProperties", "$schema", *_SIMPLE}:
        return compact(schema)
    required = schema.get("required", ())
    fields = schema.get("properties", {}).items()
    return "{" + ", ".join(f"{name}{'' if name in required else '?'}: {_kind(field)}" for name, field in fields) + "}"


def _kind(field: Any) -> str:
    if not isinstance(field, dict) or field.keys() - _SIMPLE or not isinstance(field.get("type"), str):
        return compact(field)
    note = field.get("description") or field.get("title")
    return f"{field['type']} ({note})" if note else field["type"]


def outline(schema: Any) -> dict[str, Any]:
    """Only the shape, in the keywords that every provider takes. The controller's contract checks the rest."""
    if not isinstance(schema, dict):
        return {}
    shape = {key: schema[key] for key in ("type", "enum") if key in schema}
    if properties := schema.get("properties"):
        shape["properties"] = {name: outline(field) for name, field in properties.items()}
        if required := [name for name in schema.get("required", ()) if name in properties]:
            shape["required"] = required
    if schema.get("type") == "array":
        shape["items"] = outline(schema.get("items"))
    return shape
