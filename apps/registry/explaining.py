"""What some roles hold on a page, as plain data for the API and the admin."""

from functools import cache
from typing import TYPE_CHECKING, Any

from django.conf import settings
from django.utils.module_loading import import_string

from remit.policy.compiled import Policy
from remit.policy.page import PageContent

if TYPE_CHECKING:
    from remit.capabilities.intents import Intents


def explain(
    policy: Policy, roles: frozenset[str], url: str, request: str | None = None, title: str = "", text: str = ""
) -> dict[str, Any]:
    route = policy.router.route(url, roles, PageContent(title, text))
    assembly = policy.assemble(route, roles)
    ranked = _intents().rank(assembly, request) if request and (assembly.controllers or assembly.workflows) else []
    return {
        "system": assembly.system,
        "reason": str(route.reason),
        "refusal": str(assembly.refusal) if assembly.refusal else None,
        "controllers": list(assembly.controllers),
        "workflows": list(assembly.workflows),
        "collections": list(assembly.collections),
        "withheld": {key: str(reason) for key, reason in assembly.withheld.items()},
        "candidates": [{"controller": found.key, "confidence": found.confidence} for found in ranked],
    }


@cache
def _intents() -> "Intents":
    from remit.capabilities.intents import Intents

    return Intents(import_string(settings.REMIT_ENCODER)())
