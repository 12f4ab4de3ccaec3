"""Switching controllers on and off in systems."""

from collections.abc import Collection, Mapping

from apps.registry import rows
from apps.registry.manifests import Name
from apps.registry.snapshots import Data, Snapshot


def switch(keys: Collection[str], on: bool, systems: Collection[str], draft: Snapshot) -> dict[Name, Data | None]:
    parts: dict[Name, Data | None] = {}
    for key in systems:
        if system := draft.config.business_systems.get(key):
            was = set(system.controllers)
            now = was | set(keys) if on else was - set(keys)
            if now != was:
                name = ("business_systems", key)
                parts[name] = (draft.data(name) or {}) | {"controllers": sorted(now)}
    return parts


def switch_off(keys: Collection[str], draft: Snapshot) -> rows.Parts:
    return switch(keys, False, draft.config.business_systems, draft)


def switch_on(keys: Collection[str], draft: Snapshot) -> rows.Parts:
    controllers = draft.config.controllers
    return in_own_systems({key: controllers[key].allowed_business_systems for key in keys if key in controllers}, draft)


def in_own_systems(allowed: Mapping[str, Collection[str]], draft: Snapshot) -> dict[Name, Data | None]:
    """Switches each controller on in the systems that it names. "*" names none."""
    parts: dict[Name, Data | None] = {}
    for system in draft.config.business_systems:
        parts |= switch([key for key, systems in allowed.items() if system in systems], True, [system], draft)
    return parts
