"""What a controller or workflow takes."""

from typing import Any

from remit.policy.schema import Offer


def properties(offer: Offer) -> dict[str, dict[str, Any]]:
    """Each parameter's schema."""
    declared = offer.parameters.get("properties")
    if not isinstance(declared, dict):
        return {}
    return {name: schema if isinstance(schema, dict) else {} for name, schema in declared.items()}


def required(offer: Offer) -> list[str]:
    names = offer.parameters.get("required")
    return [str(name) for name in names] if isinstance(names, list) else []
