"""What each kind of part shows beside its form, and what a new one starts with."""

from typing import Any

from django.http import HttpRequest
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from apps.registry import serving
from apps.registry.models import Controller, LanguageModel, Part, System, Workflow
from apps.registry.snapshots import Data
from remit.agent.models import PRESETS
from remit.capabilities.presenting import for_people
from remit.policy.compiled import Policy
from remit.policy.schema import BROWSER_CORE


def extras(policy: Policy, table: type[Part], row: Part | None) -> dict[str, Any]:
    if table is System:
        systems = [System(key=key, title=spec.display_name) for key, spec in policy.systems.items()]
        return {"systems": systems, "switches": _switches(policy, row.key if row else "")}
    if table is LanguageModel:
        return {"presets": PRESETS}
    if table is Workflow and row:
        return {"workflow": policy.config.workflows.get(row.key)}
    if table is Controller and row:
        return {"on_in": [System(key=key) for key, spec in policy.systems.items() if row.key in spec.controllers]}
    return {}


def initial_data(request: HttpRequest, table: type[Part]) -> Data:
    """A link may name the `system` that a new part is for, or a model's `preset`."""
    key = request.GET.get("system", "")
    system = serving.policy_of(serving.draft_revision()).systems.get(key)
    match table.section:
        case "business_systems":
            return {"url_rules": [{}], "controllers": [BROWSER_CORE]}
        case "models" if preset := PRESETS.get(request.GET.get("preset", "")):
            return preset.fields
        case "controllers" | "workflows":
            return {"allowed_business_systems": [key] if system else []}
        case "collections" if system:
            return {"system": key}
        case "cases" if system:
            return {
                "url": system.start_url,
                "roles": [r for r in system.roles[:1] if r != "*"],
                "expect": {"system": key},
            }
    return {}


def _switches(policy: Policy, system: str) -> list[dict[str, Any]]:
    """The controllers that allow this system, and any others that it has switched on."""
    on = policy.systems[system].controllers if system in policy.systems else []
    switches = []
    for key in sorted({*on, *policy.controllers_naming(system)}):
        spec = policy.controllers[key]
        mark = _("needs approval") if spec.needs_approval else _("writes") if spec.writes else ""
        about = Truncator(spec.description).chars(140) if len(spec.description) > 140 else for_people(spec.description)
        switches.append({"key": key, "about": about, "mark": "" if key == BROWSER_CORE else mark})
    return switches
