"""What one set of roles gets on one page, and why the rest is withheld."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from remit.language import Reason
from remit.policy.routing import admits
from remit.policy.schema import EVERY, Controller, Offer, System, Workflow


@dataclass(frozen=True, eq=False)
class Assembly:
    """A policy hands out one object for each grant, so `is` tells whether the assembly has changed."""

    system: str | None
    roles: frozenset[str]
    controllers: Mapping[str, Controller] = field(default_factory=dict)
    workflows: Mapping[str, Workflow] = field(default_factory=dict)
    collections: tuple[str, ...] = ()
    withheld: Mapping[str, Reason] = field(default_factory=dict)  # those that name, or are named by, this system
    refusal: Reason | None = None  # why it holds nothing: no system, or one that these roles may not use

    def why_withheld(self, key: str) -> Reason:
        if key in self.withheld:
            return self.withheld[key]
        return self.refusal or Reason("{key} is not a controller of {system}.", key=key, system=self.system)


def names_system(offer: Offer, system: str) -> bool:
    return offer.allowed_business_systems == [EVERY] or system in offer.allowed_business_systems


def objection(key: str, offer: Offer, system: str, roles: frozenset[str]) -> Reason | None:
    """Why a controller's or workflow's own side does not agree."""
    if not names_system(offer, system):
        return Reason("{key} does not allow the system {system}.", key=key, system=system)
    if offer.allowed_roles == []:
        return Reason("{key} allows no role.", key=key)
    if offer.allowed_roles and not admits(offer.allowed_roles, roles):
        return Reason("{key} is only for these roles: {roles}.", key=key, roles=", ".join(offer.allowed_roles))
    return None


@dataclass
class Selection:
    """Chooses the controllers that both sides agree on, with those that they depend on."""

    key: str
    system: System
    roles: frozenset[str]
    only: frozenset[str] | None
    controllers: Mapping[str, Controller]
    uninstalled: frozenset[str]
    _obstacles: dict[str, Reason | None] = field(default_factory=dict)

    def held(self) -> dict[str, Controller]:
        held: dict[str, Controller] = {}
        wanted = [key for key in self.system.controllers if self._obstacle(key) is None]
        if self.only is not None:
            # A narrowed page may keep a controller that is here only as another's dependency.
            wanted = [key for key in self._with_dependencies(wanted) if key in self.only]
        for key in sorted(self._with_dependencies(wanted)):
            held[key] = self.controllers[key]
        return held

    def why_not(self, key: str) -> Reason:
        if obstacle := self._obstacle(key):
            return obstacle
        if key in self.system.controllers:
            return Reason("This page's rule narrows {key} away.", key=key)
        return Reason("{key} is not switched on in {system}.", key=key, system=self.key)

    def _with_dependencies(self, keys: list[str]) -> set[str]:
        found, pending = set(keys), list(keys)
        while pending:
            needed = set(self.controllers[pending.pop()].depends_on) - found
            found |= needed
            pending += needed
        return found

    def _obstacle(self, key: str) -> Reason | None:
        if key not in self._obstacles:
            self._obstacles[key] = self._find_obstacle(key)
        return self._obstacles[key]

    def _find_obstacle(self, key: str) -> Reason | None:
        controller = self.controllers[key]
        if reason := objection(key, controller, self.key, self.roles):
            return reason
        if key in self.uninstalled:
            return Reason("{key} needs the plugin {module}, which is not installed.", key=key, module=controller.module)
        if controller.required_kb and controller.required_kb not in self.system.kb_collections:
            return Reason("{key} needs the collection {kb}, which is not mounted.", key=key, kb=controller.required_kb)
        for needed in controller.depends_on:
            if cause := self._obstacle(needed):
                return Reason("{key} depends on {needed}. {cause}", key=key, needed=needed, cause=cause)
        return None
