"""Makes a rule of observed traffic, as an ordinary change to the draft."""

from collections.abc import Callable
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from apps.audit.actor import Actor, Duty
from apps.registry.actions import edit_draft
from apps.registry.models import Revision
from apps.registry.rows import Parts
from apps.runs.models import TrafficShape
from remit.errors import Forbidden, Refused
from remit.policy.claims import claims_of
from remit.policy.schema import Config, System, dump

Pattern = dict[str, Any]


def declare_read(shape: TrafficShape, *, actor: Actor, reason: str, path: str = "") -> Revision:
    origin = {} if shape.system else {"origin": shape.origin}
    pattern = _pattern(shape, path) | origin
    return _settle(shape, "read", lambda config: _add_to_system(config, shape, "reads", pattern), actor, reason)


def allow_origin(shape: TrafficShape, *, actor: Actor, reason: str) -> Revision:
    return _settle(
        shape, "origin", lambda config: _add_to_system(config, shape, "extra_origins", shape.origin), actor, reason
    )


def claim_for(shape: TrafficShape, key: str, *, actor: Actor, reason: str, path: str = "") -> Revision:
    """A key that is new makes a by-hand controller, which no role holds until an editor gives it one."""
    if not key:
        raise Refused(_("Choose a controller, or type the key of a new one."))
    return _settle(shape, "claim", lambda config: _add_claim(config, shape, key, _pattern(shape, path)), actor, reason)


def ignore(shape: TrafficShape, *, actor: Actor, ignored: bool = True) -> None:
    """Only hides it from the list. The guard goes on treating it as before."""
    actor.require(Duty.EDITOR)
    if not actor.may_edit(shape.owner or None):
        raise Forbidden(_("You may not edit the system {system}.").format(system=shape.owner))
    TrafficShape.objects.filter(pk=shape.pk).update(settled="ignored" if ignored else "", settled_in=None)


@transaction.atomic
def _settle(shape: TrafficShape, how: str, change: Callable[[Config], Parts], actor: Actor, reason: str) -> Revision:
    revision = edit_draft(lambda draft: change(draft.config), actor=actor, reason=reason)
    TrafficShape.objects.filter(pk=shape.pk).update(settled=how, settled_in=revision.number)
    return revision


def _pattern(shape: TrafficShape, path: str) -> Pattern:
    fields = {"fields": shape.operation} if shape.operation else {}
    return {"method": shape.method, "path": path.strip() or shape.path, **fields}


def _owner(config: Config, shape: TrafficShape) -> System:
    if shape.owner not in config.business_systems:
        raise Refused(_("This request belongs to no system in the draft."))
    return config.business_systems[shape.owner]


def _add_to_system(config: Config, shape: TrafficShape, field: str, value: Any) -> Parts:
    system = dump(_owner(config, shape))
    present = system.get(field, [])
    return {("business_systems", shape.owner): system | {field: present if value in present else [*present, value]}}


def _add_claim(config: Config, shape: TrafficShape, key: str, pattern: Pattern) -> Parts:
    system = _owner(config, shape)
    if not shape.system:
        raise Refused(_("A controller can only claim requests that go to its own system."))
    controller = config.controllers.get(key)
    if controller is None:
        new = {"allowed_business_systems": [shape.system], "allowed_roles": [], "requests": [pattern]}
        return {("controllers", key): new, **_add_to_system(config, shape, "controllers", key)}
    if shape.system not in controller.allowed_business_systems:
        raise Refused(_("{key} is not a controller of {system}.").format(key=key, system=shape.system))
    claims = [dump(claim) for claim in claims_of(controller, system)]  # an http controller keeps its own request
    return {("controllers", key): dump(controller) | {"requests": claims if pattern in claims else [*claims, pattern]}}
