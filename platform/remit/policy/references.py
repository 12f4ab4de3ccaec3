"""Every place where one part of the configuration names another."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from remit.policy.problems import Place
from remit.policy.schema import EVERY, Config, Offer


class Reference(NamedTuple):
    path: Place
    section: str
    key: str


def references(config: Config) -> Iterator[Reference]:
    for key, system in config.business_systems.items():
        at: Place = ("business_systems", key)
        yield from _each((*at, "roles"), "roles", system.roles)
        yield from _each((*at, "kb_collections"), "collections", system.kb_collections)
        yield from _each((*at, "fallback_kb"), "collections", [system.fallback_kb])
        yield from _each((*at, "controllers"), "controllers", system.controllers)
        yield from _each((*at, "model"), "models", [system.model])
        for index, rule in enumerate(system.url_rules):
            yield from _each((*at, "url_rules", index, "roles"), "roles", rule.roles)
            yield from _each((*at, "url_rules", index, "only"), "controllers", rule.only)
    for key, collection in config.collections.items():
        yield from _each(("collections", key, "system"), "business_systems", [collection.system])
    for key, controller in config.controllers.items():
        at = ("controllers", key)
        yield from _of_offer(at, controller)
        yield from _each((*at, "depends_on"), "controllers", controller.depends_on)
        yield from _each((*at, "required_kb"), "collections", [controller.required_kb])
        yield from _each((*at, "approver_role"), "roles", [controller.approver_role])
    for key, workflow in config.workflows.items():
        at = ("workflows", key)
        yield from _of_offer(at, workflow)
        yield from _each((*at, "steps"), "controllers", [step.call for step in workflow.calls()])
        yield from _each((*at, "steps"), "business_systems", [step.system for step in workflow.calls()])


def _of_offer(at: Place, offer: Offer) -> Iterator[Reference]:
    yield from _each((*at, "allowed_business_systems"), "business_systems", offer.allowed_business_systems)
    yield from _each((*at, "allowed_roles"), "roles", offer.allowed_roles)


def _each(path: Place, section: str, keys: Iterable[str | None] | None) -> list[Reference]:
    return [Reference(path, section, key) for key in keys or () if key and key != EVERY]
