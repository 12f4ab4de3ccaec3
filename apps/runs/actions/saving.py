"""Saves what a session did in the page as a browser controller, so that the next run needs no model."""

from django.utils.translation import gettext as _

from apps.audit.actor import Actor
from apps.registry.actions import edit_draft
from apps.registry.models import Revision
from apps.registry.rows import Parts
from apps.registry.snapshots import Snapshot
from apps.runs.models import Exchange, Outcome
from remit.errors import Refused


def save_as_controller(exchange: Exchange, key: str, *, actor: Actor, reason: str) -> Revision:
    """It starts with the roles that made the request, and the draft goes through review like any other."""
    from remit.capabilities.importing.operation import add_controllers
    from remit.capabilities.recording import controller_from

    if exchange.outcome != Outcome.ANSWERED:
        raise Refused(_("Only a request that succeeded can be saved."))
    steps = list(exchange.steps.all())
    system = next((step.system for step in reversed(steps) if step.kind == "browser"), "")

    def change(draft: Snapshot) -> Parts:
        spec = draft.config.business_systems.get(system)
        made = controller_from(steps, task=exchange.task, system=system, base_url=spec.home if spec else "")
        made |= {"owner": actor.name, "allowed_roles": exchange.roles or None}
        return add_controllers(draft.config, system, {key: made})

    return edit_draft(change, actor=actor, reason=reason)
