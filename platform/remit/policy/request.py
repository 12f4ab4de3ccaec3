"""An HTTP request, as the guard sees it."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Request:
    method: str
    url: str  # ws: or wss: for a WebSocket
    headers: Mapping[str, str] = field(default_factory=dict)
    body: bytes | None = b""  # None: it has one, but it could not be had
