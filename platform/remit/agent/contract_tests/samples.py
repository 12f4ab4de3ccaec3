"""Values made up from a JSON Schema, and ways to spoil them."""

from collections.abc import Iterator
from typing import Any

from remit.capabilities.arguments import extract
from remit.capabilities.contract import violation
from remit.capabilities.intents.ranking import matched_pattern
from remit.capabilities.parameters import properties, required
from remit.policy.schema import Controller

_FORMATS = {"date": "2030-01-15", "date-time": "2030-01-15T09:00:00Z", "email": "someone@example.com"}


def value_for(schema: Any) -> Any:
    if not isinstance(schema, dict):
        return "sample"
    for key in ("const", "default"):
        if key in schema:
            return schema[key]
    if listed := schema.get("examples") or schema.get("enum"):
        return listed[0]
    if choices := schema.get("anyOf") or schema.get("oneOf"):
        return value_for(choices[0])
    kind = schema.get("type", "object" if "properties" in schema else "string")
    match kind if isinstance(kind, str) else kind[0]:
        case "object":
            return {name: value_for(part) for name, part in schema.get("properties", {}).items()}
        case "array":
            return [value_for(schema.get("items"))] * max(schema.get("minItems", 1), 1)
        case "integer" | "number":
            return min(schema.get("minimum", schema.get("exclusiveMinimum", 0) + 1), schema.get("maximum", 2**31))
        case "boolean":
            return True
    return _FORMATS.get(schema.get("format", ""), "sample")


def good_arguments(controller: Controller) -> dict[str, Any]:
    """Its sample; else what its first example says, and made-up values for the rest."""
    if controller.sample.arguments:
        return dict(controller.sample.arguments)
    said = [extract(controller, text, matched_pattern(controller, text)).arguments for text in controller.examples[:1]]
    return {name: value_for(schema) for name, schema in properties(controller).items()} | (said[0] if said else {})


def bad_arguments(controller: Controller, good: dict[str, Any]) -> Iterator[dict[str, Any]]:
    lacking = [{key: value for key, value in good.items() if key != name} for name in required(controller)]
    mistyped = [good | {name: {"wrong": "type"}} for name in properties(controller)]
    defaults = {name: schema["default"] for name, schema in properties(controller).items() if "default" in schema}
    return (arguments for arguments in (*lacking, *mistyped) if violation(controller.parameters, defaults | arguments))


def varied(controller: Controller, good: dict[str, Any], number: int) -> dict[str, Any]:
    """Arguments that differ for each number, wherever the schema lets them."""
    arguments = dict(good)
    for name, value in good.items():
        if type(value) in (str, int, float):
            other = arguments | {name: value + (str(number) if isinstance(value, str) else number)}
            arguments = arguments if violation(controller.parameters, other) else other
    return arguments


def unlike(good: dict[str, Any]) -> Iterator[dict[str, Any]]:
    yield good
    for name, value in good.items():
        if type(value) in (int, float):
            yield from (good | {name: extreme} for extreme in (-(10**12), 0, 10**12))
