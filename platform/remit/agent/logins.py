"""One person's saved logins, as one session holds them."""

import re
from collections.abc import Sequence
from dataclasses import replace

from remit.agent import cookies
from remit.agent.browser import Browser
from remit.agent.browser.storage import State
from remit.agent.desk import Desk
from remit.agent.ports import Login, Question
from remit.capabilities.outcome import ErrorCode, Failure
from remit.language import gettext as _

_TOKEN_NAME = re.compile(r"sess|token|auth|sid\b", re.IGNORECASE)
_TOKEN_LENGTHS = range(16, 8192)


class Logins:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._logins: dict[str, Login] = {}
        self._saved: set[str] = set()  # the systems that the person has saved a login for

    async def of(self, system: str) -> Login:
        if system not in self._logins:
            login = await self._desk.host.login(system)
            self._hold(system, login or Login())
            self._saved |= {system} if login else set()
        return self._logins[system]

    async def is_saved(self, system: str) -> bool:
        await self.of(system)
        return system in self._saved

    async def states(self) -> list[State]:
        systems = self._desk.policy.usable_systems(self._desk.person.roles)
        return [state for system in systems if (state := (await self.of(system)).state)]

    async def credentials(self, system: str) -> Login:
        if not (await self.of(system)).password and not await self.ask_for(system):
            raise Failure(ErrorCode.PERMISSION_DENIED, self._wanted(system))
        return await self.of(system)

    async def ask_for(self, system: str) -> bool:
        reply = await self._desk.ask(Question("login", self._wanted(system), system))
        self._logins.pop(system, None)
        return reply.approved

    async def capture(self, browser: Browser, system: str) -> None:
        """Keeps the browser's present cookies and local storage for this system."""
        policy = self._desk.policy
        await self.keep(
            system, await browser.state({*policy.origins_of(system), *policy.systems[system].extra_origins})
        )

    async def cookie_header(self, system: str, url: str) -> str:
        return cookies.header(((await self.of(system)).state or {}).get("cookies", []), url)

    async def keep_cookies(self, system: str, received: Sequence[cookies.Cookie]) -> None:
        state = (await self.of(system)).state or {}
        await self.keep(system, state | {"cookies": cookies.merged(state.get("cookies", []), received)})

    async def keep(self, system: str, state: State) -> None:
        login = await self.of(system)
        if state != login.state:
            self._hold(system, replace(login, state=state))
            if system in self._saved and await self._desk.host.login(system):  # unless it was removed meanwhile
                await self._desk.host.save_state(system, state)

    def _hold(self, system: str, login: Login) -> None:
        self._logins[system] = login
        self._desk.redactor.add(login.password)
        state = login.state or {}
        stored = [item for origin in state.get("origins", []) for item in origin.get("localStorage", [])]
        for item in (*state.get("cookies", []), *stored):
            if len(item["value"]) in _TOKEN_LENGTHS and (item.get("httpOnly") or _TOKEN_NAME.search(item["name"])):
                self._desk.redactor.add(item["value"])

    def _wanted(self, system: str) -> str:
        return _("{system} wants a sign-in. Save your login for it.").format(system=self._desk.name_of(system))
