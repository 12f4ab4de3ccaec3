"""One call of a controller, as its implementation sees it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from remit.capabilities.context import Context
from remit.capabilities.ports import Environment
from remit.policy.schema import Controller


@dataclass(frozen=True)
class Call:
    key: str
    controller: Controller
    arguments: Mapping[str, Any]
    context: Context
    env: Environment

    @property
    def values(self) -> dict[str, Any]:
        """What fills placeholders. Context wins, so that no argument can pose as `user_id`."""
        return {**self.arguments, **self.context.visible}
