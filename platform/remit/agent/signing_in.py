"""A person's logins in one session: signs in with declared steps that no model sees."""

from typing import Any

from remit.agent.browser import Browser
from remit.agent.desk import Desk
from remit.agent.ports import Login, Question, Step
from remit.capabilities.outcome import ErrorCode, Failure
from remit.language import gettext as _


class Logins:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._logins: dict[str, Login] = {}
        self._declined: set[str] = set()

    async def of(self, system: str) -> Login:
        if system not in self._logins:
            login = self._logins[system] = await self._desk.host.login(system) or Login()
            self._desk.redactor.add(login.password)
        return self._logins[system]

    async def states(self) -> list[dict[str, Any]]:
        systems = self._desk.policy.usable_systems(self._desk.person.roles)
        return [state for system in systems if (state := (await self.of(system)).state)]

    async def keep(self, system: str, state: dict[str, Any]) -> None:
        login = await self.of(system)
        self._logins[system] = Login(login.username, login.password, state)
        await self._desk.host.save_state(system, state)

    async def credentials(self, system: str) -> Login:
        if not (await self.of(system)).password and not await self._ask_for_login(system):
            raise Failure(ErrorCode.PERMISSION_DENIED, self._wanted(system))
        return await self.of(system)

    async def is_signed_out(self, browser: Browser, system: str) -> bool:
        sign_in = self._desk.policy.systems[system].sign_in
        return sign_in is not None and (await browser.content([sign_in.signed_out])).shows(sign_in.signed_out)

    async def sign_in(self, browser: Browser, system: str) -> bool:
        """Tries the saved login, then asks the person for one, once."""
        if system in self._declined:
            return False
        if await self._attempt(browser, system) or (
            await self._ask_for_login(system) and await self._attempt(browser, system)
        ):
            return True
        self._declined.add(system)
        return False

    async def _attempt(self, browser: Browser, key: str) -> bool:
        policy, login = self._desk.policy, await self.of(key)
        system = policy.systems[key]
        if not (system.sign_in and system.sign_in.steps and login.password):
            return False
        problem = ""
        try:
            values = {"username": login.username, "password": login.password}
            await browser.run_steps(system.sign_in.steps, values, system.home)
            await browser.settle()
            if await self.is_signed_out(browser, key):
                problem = _("The system did not accept the saved login.")
        except Failure as failure:
            problem = failure.message
        error = ErrorCode.PERMISSION_DENIED if problem else ""
        await self._desk.record(Step("sign_in", key, await browser.url(), error=error, message=problem))
        if not problem:
            await self.keep(key, await browser.state({*policy.origins_of(key), *system.extra_origins}))
        return not problem

    async def _ask_for_login(self, system: str) -> bool:
        reply = await self._desk.ask(Question("login", self._wanted(system), system))
        self._logins.pop(system, None)
        return reply.approved

    def _wanted(self, system: str) -> str:
        return _("{system} wants a sign-in. Save your login for it.").format(system=self._desk.name_of(system))
