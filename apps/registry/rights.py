"""What an editor who is limited to some systems may change."""

from collections.abc import Iterable, Iterator

from django.utils.translation import gettext as _

from apps.audit.actor import Actor
from apps.registry.edits import Edit
from apps.registry.snapshots import Data
from remit.errors import Forbidden
from remit.policy.routing import Router
from remit.policy.schema import Config
from remit.policy.schema.controllers import BUILT_IN


def require(actor: Actor, edits: Iterable[Edit], old: Config, new: Config) -> None:
    """A part must belong to the editor's systems alone, both before and after the edit."""
    if actor.may_edit(None):
        return
    routers = Router(old.business_systems), Router(new.business_systems)
    for edit in edits:
        if edit.before is None and edit.after == {} and edit.section in ("roles", "collections", "suites"):
            continue  # a bare name grants nothing
        for data, router in zip((edit.before, edit.after), routers, strict=True):
            if data is not None and not may_edit(actor, edit.section, edit.key, data, router):
                message = _('You may only change what belongs to {systems}, and "{key}" does not.')
                raise Forbidden(message.format(systems=", ".join(sorted(actor.systems or ())), key=edit.key))


def may_edit(actor: Actor, section: str, key: str, data: Data, router: Router) -> bool:
    owners: list[str | None] = list(_owners(section, key, data, router))
    return all(actor.may_edit(owner) for owner in owners or [None])


def _owners(section: str, key: str, data: Data, router: Router) -> Iterator[str | None]:
    if section == "business_systems":
        yield key
    elif section in ("controllers", "workflows") and key not in BUILT_IN:
        yield from data["allowed_business_systems"]
    elif section == "collections":
        yield data.get("system")
    elif section == "cases":
        roles = frozenset(data.get("roles", ()))
        for turn in (data, data.get("then") or {}):
            if "url" in turn:
                yield router.route(turn["url"], roles).system
