"""What a session lends to one call of a controller."""

import asyncio
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from http.cookies import SimpleCookie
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
        logins = self.surface.logins
        if self.desk.policy.systems[self.system].sign_in and not (await logins.of(self.system)).state:
            await self.renew_login()
        if self.surface.running:
            header = await self.surface.running.cookie_header(url)
        else:
            header = _cookie_header((await logins.of(self.system)).state or {}, url)
        return {"Cookie": header} if header else {}

    async def keep_cookies(self, url: str, set_cookie: Sequence[str]) -> None:
        state = (await self.surface.logins.of(self.system)).state
        renewed = {name: morsel.value for line in set_cookie for name, morsel in SimpleCookie(line).items()}
        if state and any(renewed.get(c["name"], c["value"]) != c["value"] for c in state.get("cookies", [])):
            cookies = [cookie | {"value": renewed.get(cookie["name"], cookie["value"])} for cookie in state["cookies"]]
            await self.surface.logins.keep(self.system, state | {"cookies": cookies})

    async def renew_login(self) -> bool:
        if self.desk.policy.systems[self.system].sign_in is None:
            return False
        before = (await self.surface.logins.of(self.system)).state
        with self._preparing():
            async with self.signing_in:
                if (await self.surface.logins.of(self.system)).state is before:
                    page = self.surface.url
                    await self._turn_to_system(reload=True)
                    if self.surface.url != page:
                        await self.surface.open(page)
        return (await self.surface.logins.of(self.system)).state is not before

    async def credentials(self) -> tuple[str, str]:
        login = await self.surface.logins.credentials(self.system)
        self.desk.redactor.add(f"{login.username}:{login.password}")
        return login.username, login.password

    async def secret(self, name: str) -> str:
        return await self.desk.secret(name)

    async def run_steps(self, steps: Sequence[BrowserStep], values: Mapping[str, Any]) -> Any:
        with self._preparing():
            await self._turn_to_system(reload=False)
        browser, guarding = await self.surface.browser(), self.surface.guarding
        await guarding.refusals()
        try:
            with guarding.on_behalf_of(self.key):
                data = await browser.run_steps(steps, values, self.base_url)
                await browser.settle()
        finally:
            if refusals := await guarding.refusals():
                raise Failure(ErrorCode.PERMISSION_DENIED, refusals[0])
        return data

    @contextmanager
    def _preparing(self) -> Iterator[None]:
        """Starting a browser and signing in are not the controller's time."""
        began = self._preparing_since = time.monotonic()
        try:
            yield
        finally:
            self._preparing_since = None
            self._seconds_preparing += time.monotonic() - began

    async def _turn_to_system(self, *, reload: bool) -> None:
        if self.surface.assembly.system != self.system:
            await self.surface.open(self.desk.policy.systems[self.system].start_url)
        elif reload:
            await self.surface.open(self.surface.url)
        await self.surface.browser()
        await self.surface.look()


def _cookie_header(state: Mapping[str, Any], url: str) -> str:
    address = urls.parse(url)
    if address is None:
        return ""
    scheme, _, host = address.origin.partition("://")
    host = host if host.endswith("]") else host.partition(":")[0]
    return "; ".join(
        f"{cookie['name']}={cookie['value']}"
        for cookie in state.get("cookies", [])
        if (
            host == cookie["domain"].lstrip(".")
            or (cookie["domain"].startswith(".") and host.endswith(cookie["domain"]))
        )
        and address.path.startswith(cookie.get("path", "/"))
        and (scheme == "https" or not cookie.get("secure"))
    )
