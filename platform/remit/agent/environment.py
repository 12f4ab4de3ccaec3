"""What a session lends to one call of a controller."""

import asyncio
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from remit.agent.desk import Desk
from remit.agent.surface import Surface
from remit.capabilities.outcome import ErrorCode, Failure
from remit.policy import urls
from remit.policy.assembly import Assembly
from remit.policy.request import Request
from remit.policy.schema import BrowserStep


@dataclass
class CallEnvironment:
    desk: Desk
    surface: Surface
    assembly: Assembly
    system: str
    key: str
    signing_in: asyncio.Lock  # parallel calls share one browser
    _preparing_since: float | None = None
    _seconds_preparing: float = 0

    @property
    def base_url(self) -> str:
        return self.desk.policy.systems[self.system].home

    @property
    def seconds_waited(self) -> float:
        now = time.monotonic()
        return self.desk.budget.seconds_waited + self._seconds_preparing + now - (self._preparing_since or now)

    async def permit(self, request: Request) -> None:
        verdict = await self.surface.guarding.judge_call_request(request, self.assembly, self.key)
        if not verdict.allowed:
            raise Failure(ErrorCode.PERMISSION_DENIED, str(verdict.reason))

    async def login_headers(self, url: str) -> dict[str, str]:
        if not self._is_own(url):
            return {}
        with self._preparing():
            async with self.signing_in:
                header = await self.surface.cookie_header(self.system, url)
        return {"Cookie": header} if header else {}

    async def keep_cookies(self, url: str, set_cookie: Sequence[str]) -> None:
        if self._is_own(url):
            await self.surface.keep_cookies(self.system, url, set_cookie)

    async def renew_login(self) -> bool:
        with self._preparing():
            async with self.signing_in:
                return await self.surface.renew_login(self.system)

    async def credentials(self) -> tuple[str, str]:
        login = await self.surface.logins.credentials(self.system)
        self.desk.redactor.add(f"{login.username}:{login.password}")
        return login.username, login.password

    async def secret(self, name: str) -> str:
        return await self.desk.secret(name)

    async def run_steps(self, steps: Sequence[BrowserStep], values: Mapping[str, Any]) -> Any:
        with self._preparing():
            await self._turn_to_system()
        browser, guarding = await self.surface.browser(), self.surface.guarding
        await guarding.refusals()
        try:
            with guarding.on_behalf_of(self.key):
                data = await browser.run_steps(steps, values, self.base_url)
                await browser.settle()
        finally:
            if refusals := await guarding.refusals(writes_only=True):
                raise Failure(ErrorCode.PERMISSION_DENIED, refusals[0])
        return data

    def _is_own(self, url: str) -> bool:
        """Cookies ignore ports and may span a domain, but a redirect must not take the login out of its system."""
        address, own = urls.parse(url), self.desk.policy.origins_of(self.system)
        return address is not None and not own.isdisjoint(urls.origin_patterns(address.origin))

    @contextmanager
    def _preparing(self) -> Iterator[None]:
        """Starting a browser and signing in are not the controller's time."""
        began = self._preparing_since = time.monotonic()
        try:
            yield
        finally:
            self._preparing_since = None
            self._seconds_preparing += time.monotonic() - began

    async def _turn_to_system(self) -> None:
        if self.surface.assembly.system != self.system:
            await self.surface.open(self.desk.policy.systems[self.system].start_url)
        await self.surface.browser()
        await self.surface.look()
