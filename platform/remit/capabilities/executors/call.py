"""One call of a controller, as its implementation sees it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from remit.capabilities.context import Context
from remit.capabilities.parameters import properties
from remit.capabilities.ports import Environment
from remit.policy.schema import Controller
from remit.policy.schema.controllers import REQUEST_KEYS


@dataclass(frozen=True)
class Call:
    key: str
    controller: Controller
    arguments: Mapping[str, Any]
    context: Context
    env: Environment

    @property
    def values(self) -> dict[str, Any]:
        """What fills placeholders. Only a declared parameter outranks context, and nothing can pose as `user_id`."""
        own = properties(self.controller).keys() - REQUEST_KEYS
        return {**self.arguments, **self.context.visible, **{k: v for k, v in self.arguments.items() if k in own}}
