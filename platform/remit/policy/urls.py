"""URLs, parsed as a browser parses them."""

from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote

from ada_url import join_url, parse_url

MAX_URL_LENGTH = 2 * 1024 * 1024  # Chromium's own limit
_SCHEMES = {"http:": "http", "https:": "https", "ws:": "http", "wss:": "https"}
_PARTS = ("protocol", "host", "pathname", "search", "hash", "username", "password")


class Address(NamedTuple):
    """A web address. A WebSocket's counts as the HTTP address of its handshake."""

    origin: str
    path: str
    query: str  # with its "?"
    fragment: str  # with its "#"
    has_credentials: bool

    @property
    def segments(self) -> tuple[str, ...]:
        return tuple(unquote(part) for part in self.path.split("/") if part)

    @property
    def url(self) -> str:
        return self.origin + self.path + self.query + self.fragment


def parse(url: str) -> Address | None:
    """The address, or None for what is not a valid web URL (`about:blank`, `data:`, nonsense)."""
    if len(url) > MAX_URL_LENGTH:
        return None
    try:
        parts = parse_url(url, attributes=_PARTS)
    except ValueError:
        return None
    scheme = _SCHEMES.get(parts["protocol"])
    if scheme is None:
        return None
    credentials = bool(parts["username"] or parts["password"])
    return Address(f"{scheme}://{parts['host']}", parts["pathname"], parts["search"], parts["hash"], credentials)


@lru_cache(maxsize=4096)
def origin_of(configured: str) -> str:
    """For an address from the configuration. Empty if there is none."""
    address = parse(configured)
    return address.origin if address else ""


def resolve(base: str, reference: str) -> str:
    """`reference` as a link on the page `base` would resolve it. Raises ValueError if it is no URL."""
    return join_url(base, reference)


@lru_cache(maxsize=4096)
def origin_patterns(origin: str) -> tuple[str, ...]:
    """The configured origins that would cover this one, most exact first: itself, then `*.parent` forms."""
    scheme, _, host = origin.partition("://")
    labels = host.split(".")
    return (origin, *(f"{scheme}://*.{'.'.join(labels[start:])}" for start in range(1, len(labels))))


def overlap(these: set[str], those: set[str]) -> bool:
    """Whether an origin of one set is in the other, or is covered by a `*.` host there."""
    return any(not b.isdisjoint(origin_patterns(origin)) for a, b in ((these, those), (those, these)) for origin in a)
