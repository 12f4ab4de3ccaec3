"""An operation that could become a controller, and how chosen ones join a configuration."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from typing import Any

from pydantic import ValidationError

from remit.errors import Refused
from remit.language import gettext as _
from remit.policy.schema import Config, Controller, dump
from remit.policy.validation import problems_of

Parts = dict[tuple[str, str], dict[str, Any]]
_FROM_SOURCE = ("parameters", "http", "mcp", "browser", "output_schema")


@dataclass(frozen=True)
class Operation:
    key: str
    name: str  # what its source calls it
    label: str  # such as "GET /orders"
    summary: str = ""
    tags: tuple[str, ...] = ()
    controller: dict[str, Any] = field(default_factory=dict)
    skipped: str = ""  # why it cannot be imported


def key_for(system: str, name: str) -> str:
    words = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", name)
    stem = re.sub(r"[\W_]+", "_", words).strip("_").lower()
    return f"{system}_{stem.removeprefix(system + '_')}"[:95]


def described(system: str, summary: str) -> str:
    """Written into the configuration, so not translated."""
    return f"Only in {system}. {' '.join(summary.split())[:500]}"


def checked(operations: Iterable[Operation]) -> list[Operation]:
    """Gives each a key of its own, and marks those that the schema would refuse."""
    found: dict[str, Operation] = {}
    for operation in operations:
        key, number = operation.key, 1
        while key in found:
            key = f"{operation.key}_{(number := number + 1)}"
        found[key] = _validated(replace(operation, key=key))
    return list(found.values())


def choose(operations: Sequence[Operation], globs: Sequence[str]) -> list[Operation]:
    """Those whose key, name, label or tag fits a glob."""
    fitting = {
        glob: {
            operation.key
            for operation in operations
            for name in (operation.key, operation.name, operation.label, *operation.tags)
            if fnmatchcase(name.lower(), glob.lower())
        }
        for glob in globs
    }
    if unmatched := [glob for glob, keys in fitting.items() if not keys]:
        raise Refused(_("No operation is called {names}.").format(names=", ".join(unmatched)))
    return [operation for operation in operations if any(operation.key in keys for keys in fitting.values())]


def as_parts(config: Config, system: str, chosen: Iterable[Operation]) -> Parts:
    """Importing again renews a controller's request and parameters, and keeps its roles, wording and rules."""
    controllers = {}
    for operation in (operation for operation in chosen if not operation.skipped):
        old = config.controllers.get(operation.key)
        if old and system not in old.allowed_business_systems:
            raise Refused(_("{key} is already a controller of another system.").format(key=operation.key))
        kept = {name: value for name, value in dump(old).items() if name not in _FROM_SOURCE} if old else None
        renewed = {name: value for name, value in operation.controller.items() if name in _FROM_SOURCE}
        controllers[operation.key] = operation.controller if kept is None else kept | renewed
    return _parts(config, system, controllers)


def add_controllers(config: Config, system: str, controllers: Mapping[str, dict[str, Any]]) -> Parts:
    if taken := sorted(controllers.keys() & {*config.controllers, *config.workflows}):
        raise Refused(_("The key {key} is taken. Choose another.").format(key=taken[0]))
    return _parts(config, system, controllers)


def _parts(config: Config, system: str, controllers: Mapping[str, dict[str, Any]]) -> Parts:
    if system not in config.business_systems:
        raise Refused(_("There is no system called {system}.").format(system=system))
    if not controllers:
        raise Refused(_("There is nothing to import."))
    spec = config.business_systems[system]
    switched_on = sorted({*spec.controllers, *(controllers.keys() - config.controllers.keys())})
    parts = {("controllers", key): controller for key, controller in controllers.items()}
    return parts | {("business_systems", system): dump(spec) | {"controllers": switched_on}}


def _validated(operation: Operation) -> Operation:
    if operation.skipped:
        return operation
    try:
        return replace(operation, controller=dump(Controller.model_validate(operation.controller)))
    except ValidationError as error:
        return replace(operation, skipped=str(problems_of(error)[0]))
