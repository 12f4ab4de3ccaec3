"""What a session lends to one call of a controller."""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol

from remit.policy.request import Request
from remit.policy.schema import BrowserStep


class Environment(Protocol):
    """Each method raises `Failure` when it cannot or may not do what is asked."""

    @property
    def base_url(self) -> str:
        """Where the controller's paths start, with no trailing slash."""

    @property
    def seconds_waited(self) -> float:
        """The time spent so far on people and on signing in, the present wait included. Timeouts leave it out."""

    async def permit(self, request: Request) -> None:
        """The guard. Call it before every request, and before following each redirect."""

    async def login_headers(self, url: str) -> dict[str, str]:
        """The person's cookies for this address, signing in first if need be."""

    async def keep_cookies(self, url: str, set_cookie: Sequence[str]) -> None:
        """Takes a response's Set-Cookie values into the person's login."""

    async def renew_login(self) -> bool:
        """Signs in again after a 401 or a redirect to the sign-in page. False if that cannot be done."""

    async def credentials(self) -> tuple[str, str]:
        """The person's saved user name and password for this system, as for Basic authentication."""

    async def secret(self, name: str) -> str: ...

    async def run_steps(self, steps: Sequence[BrowserStep], values: Mapping[str, Any]) -> Any:
        """Runs declared steps in the session's browser, and returns what they read."""
