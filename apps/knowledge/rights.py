"""Who may change a collection's documents."""

from django.utils.translation import gettext as _

from apps.audit.actor import Actor, Duty
from apps.registry import serving
from remit.errors import Forbidden
from remit.policy.schema import Config


def configs() -> list[Config]:
    """Documents take effect at once, so what is live counts as well as the draft."""
    return [serving.policy_of(revision).config for revision in (serving.live_revision(), serving.draft_revision())]


def may_edit(actor: Actor, collection: str, within: list[Config]) -> bool:
    if actor.may_edit(None):
        return True
    owners: list[str | None] = [owner for config in within for owner in _owners(config, collection)]
    return all(actor.may_edit(owner) for owner in owners or [None])


def require_editor(actor: Actor, collection: str) -> None:
    actor.require(Duty.EDITOR)
    if not actor.may_edit(None) and not may_edit(actor, collection, configs()):
        raise Forbidden(_("{collection} does not belong to one of your systems.").format(collection=collection))


def _owners(config: Config, collection: str) -> list[str]:
    """A collection that names no owner belongs to all who mount it."""
    if (spec := config.collections.get(collection)) and spec.system:
        return [spec.system]
    systems = config.business_systems
    return [key for key, system in systems.items() if collection in (*system.kb_collections, system.fallback_kb)]
