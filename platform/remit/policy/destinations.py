"""Where a configuration sends stored secrets."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from remit.policy import urls
from remit.policy.compiled import Policy

Kind = Literal["model", "mcp", "http"]


class Destination(NamedTuple):
    secret: str
    url: str
    kind: Kind
    key: str  # of the model or controller that sends it

    @property
    def origin(self) -> str:
        return urls.origin_of(self.url) or self.url


def destinations(policy: Policy) -> Iterator[Destination]:
    """What a plugin does with a secret is up to its code, and is not listed."""
    for key, model in policy.config.models.items():
        if model.api_key_secret and model.base_url:
            yield Destination(model.api_key_secret, model.base_url, "model", key)
    for key, controller in policy.controllers.items():
        if controller.mcp and controller.mcp.secret:
            yield Destination(controller.mcp.secret, controller.mcp.url, "mcp", key)
    yield from _of_http_controllers(policy)


def new_destinations(old: Policy, new: Policy) -> list[Destination]:
    """Those at an origin that their secret did not go to before."""
    known = {(place.secret, place.origin) for place in destinations(old)}
    return sorted({place for place in destinations(new) if (place.secret, place.origin) not in known})


def _of_http_controllers(policy: Policy) -> Iterator[Destination]:
    """Each goes to the `base_url` of every system in which somebody can hold it."""
    secrets = {key: spec.http.secret for key, spec in policy.controllers.items() if spec.http and spec.http.secret}
    every_role = frozenset(policy.config.roles)
    for name, system in policy.systems.items():
        if naming := secrets.keys() & policy.controllers_naming(name):
            for key in naming & policy.assembly_of(name, every_role).controllers.keys():
                yield Destination(secrets[key], system.home, "http", key)
