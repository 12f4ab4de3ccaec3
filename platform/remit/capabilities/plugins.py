"""Python controllers, which come only from installed packages that declare themselves Remit plugins."""

import importlib
import inspect
from collections.abc import Callable
from functools import cache
from importlib.metadata import entry_points
from typing import Any

from remit.capabilities.outcome import ErrorCode, Failure
from remit.language import gettext as _

ENTRY_POINT_GROUP = "remit.plugins"


@cache
def plugin_packages() -> frozenset[str]:
    return frozenset(entry.module for entry in entry_points(group=ENTRY_POINT_GROUP))


def installed(module: str) -> bool:
    """Whether a module lies in a plugin package. Nothing is imported to find out."""
    parts = module.split(".")
    if not all(part.isidentifier() and not part.startswith("_") for part in parts):
        return False
    return any(".".join(parts[:length]) in plugin_packages() for length in range(1, len(parts) + 1))


def load(module: str, function: str) -> Callable[..., Any]:
    """A public function that the module itself defines, never one that it merely imported."""
    if not installed(module):
        raise Failure(ErrorCode.PERMISSION_DENIED, _("{module} is not in an installed plugin.").format(module=module))
    found = getattr(importlib.import_module(module), function, None)
    if function.startswith("_") or not inspect.isfunction(found) or found.__module__ != module:
        message = _("{module} defines no public function {function}.")
        raise Failure(ErrorCode.PERMISSION_DENIED, message.format(module=module, function=function))
    return found
