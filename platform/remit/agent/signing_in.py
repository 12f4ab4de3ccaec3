"""Signs in with declared steps that no model sees, or asks the person for a login."""

from remit.agent.browser import Browser
from remit.agent.desk import Desk
from remit.agent.logins import Logins
from remit.agent.ports import Step
from remit.capabilities.outcome import ErrorCode, Failure
from remit.language import gettext as _
from remit.policy import urls
from remit.policy.schema.systems import SignIn

_BY_HAND = SignIn()


class SigningIn:
    def __init__(self, desk: Desk, logins: Logins) -> None:
        self._desk, self._logins = desk, logins
        self._given_up: set[str] = set()

    async def if_asked(self, browser: Browser, system: str, wanted: str | None) -> bool:
        """Whether it had to sign in and did. It then opens `wanted`, unless that is the sign-in page."""
        if system in self._given_up or not await self.is_signed_out(browser, system):
            return False
        if not (await self._with_password(browser, system) or await self._with_new_login(browser, system)):
            self._given_up.add(system)  # trying on would lock the account
            return False
        await self._logins.capture(browser, system)
        landed = await browser.url()
        if wanted and not _shows(landed, wanted):
            await browser.goto(wanted)
            if await self.is_signed_out(browser, system):
                await browser.goto(landed)
        return True

    async def is_signed_out(self, browser: Browser, system: str) -> bool:
        declared = self._desk.policy.systems[system].sign_in
        if not (declared or await self._logins.is_saved(system)) or not self._is_own_page(await browser.url(), system):
            return False
        marker = (declared or _BY_HAND).signed_out
        return (await browser.content([marker])).shows(marker)

    def page_of(self, key: str) -> str:
        """Where the system shows whether the person is signed in."""
        system = self._desk.policy.systems[key]
        first = next(iter((system.sign_in or _BY_HAND).steps), None)
        if first is None or first.action != "goto" or "{" in first.value:
            return system.start_url
        return urls.resolve(system.home + "/", first.value.lstrip("/"))

    def _is_own_page(self, url: str, system: str) -> bool:
        """So that one system's password is never typed into another's form."""
        policy = self._desk.policy
        route = policy.router.route(url, self._desk.person.roles)
        origins = {*policy.origins_of(system), *policy.systems[system].extra_origins}
        if route.system not in (None, system):
            return not set(urls.origin_patterns(route.origin or "")).isdisjoint(origins - policy.origins_of(system))
        return not origins.isdisjoint(urls.origin_patterns(route.origin or ""))

    async def _with_password(self, browser: Browser, key: str) -> bool:
        system, login = self._desk.policy.systems[key], await self._logins.of(key)
        if not (system.sign_in and system.sign_in.steps and login.password):
            return False
        problem = ""
        try:
            values = {"username": login.username, "password": login.password}
            await browser.run_steps(system.sign_in.steps, values, system.home)
        except Failure as failure:
            problem = failure.message  # which is harmless if the system remembered the person and skipped a form
        if signed_out := await self.is_signed_out(browser, key):
            problem = problem or _("The system did not accept the saved login.")
        error = ErrorCode.PERMISSION_DENIED if signed_out else ""
        await self._desk.record(Step("sign_in", key, await browser.url(), error=error, message=problem))
        return not signed_out

    async def _with_new_login(self, browser: Browser, system: str) -> bool:
        if not await self._logins.ask_for(system):
            return False
        if state := (await self._logins.of(system)).state:
            await browser.restore(state)
        await browser.goto("about:blank")  # or a single-page application would not load again
        await browser.goto(self._desk.policy.systems[system].start_url)
        return not await self.is_signed_out(browser, system) or await self._with_password(browser, system)


def _shows(landed: str, wanted: str) -> bool:
    """A single-page application adds a fragment of its own to the address that was asked for."""
    address = urls.parse(wanted)
    return address is not None and address.url in (landed, landed.partition("#")[0])
