"""An ambiguous argument, such as "my last order", given as a list of candidates."""

from collections.abc import Mapping
from typing import Any

from remit.capabilities.parameters import properties
from remit.policy.schema import Controller, Offer

MOST = 10


def widened(offer: Offer) -> Offer:
    """The offer as a model is shown it: an ambiguous parameter takes one value, or a list of them."""
    if not (isinstance(offer, Controller) and offer.ambiguous):
        return offer
    schemas = {name: _or_list(s) if name in offer.ambiguous else s for name, s in properties(offer).items()}
    return offer.model_copy(update={"parameters": {**offer.parameters, "properties": schemas}})


def open_choice(controller: Controller, arguments: Mapping[str, Any]) -> tuple[str, list[Any]] | None:
    """The first ambiguous parameter that was given candidates, with them."""
    for name in controller.ambiguous:
        values = arguments.get(name)
        if isinstance(values, list) and 0 < len(values) <= MOST and not any(isinstance(v, list) for v in values):
            return name, values
    return None


def _or_list(schema: dict[str, Any]) -> dict[str, Any]:
    several = {"type": "array", "items": schema, "maxItems": MOST, "description": "Candidates, the likeliest first"}
    return {"anyOf": [schema, several]}
