"""What is on screen in a session, and which assembly that gives. The browser starts only when a page is needed."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress

from remit.agent import cookies
from remit.agent.browser import Browser
from remit.agent.desk import Desk
from remit.agent.guarding import Guarding
from remit.agent.logins import Logins
from remit.agent.placing import Placing
from remit.agent.ports import Failed, GaveUp, Step
from remit.agent.signing_in import SigningIn
from remit.capabilities.outcome import ErrorCode, Failure
from remit.policy import urls
from remit.policy.assembly import Assembly
from remit.policy.page import PageContent
from remit.policy.routing import Route

_SAVING_SECONDS = 3


class Surface:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self.url = desk.memory.url
        self.running: Browser | None = None
        self.assembly = Assembly(None, desk.person.roles)
        self.logins = Logins(desk)
        self._placing, self._signing_in = Placing(desk), SigningIn(desk, self.logins)
        self.guarding = Guarding(desk, self._on_screen, self._placing.system_at)
        self._launching = asyncio.Lock()
        self._read: dict[str, PageContent] = {}  # the page that was last read for markers, by its address
        self._visited: set[str] = set()

    async def browser(self) -> Browser:
        async with self._launching:
            if self.running is None:
                self.running = await self._launch()
                try:
                    await self.open(self.url)
                except Failure as failure:
                    refused = failure.code == ErrorCode.PERMISSION_DENIED
                    raise (GaveUp if refused else Failed)(failure.message) from None
            return self.running

    async def open(self, url: str) -> None:
        """Raises Failure if the page is refused or cannot be reached."""
        self.url = url
        if not (self.running and url):
            return
        try:
            await self.running.goto(url)
        except Failure as failure:
            raise Failure(failure.code, " ".join(await self.guarding.refusals()) or failure.message) from None
        if (system := self._likely_system(url)) and self._desk.policy.may_use(system, self._desk.person.roles):
            await self._signing_in.if_asked(self.running, system, url)

    async def look(self) -> Assembly:
        desk, last_url, last_system = self._desk, self.url, self.assembly.system
        if desk.policy.router.markers(self.url):
            await self.browser()
        route = await self._route()
        system = self._likely_system(self.url, route.system) or last_system  # an SSO page belongs to no system
        if self.running and system and desk.policy.may_use(system, desk.person.roles):
            self._visited.add(system)
            if await self._signing_in.if_asked(self.running, system, last_url if system == last_system else None):
                route = await self._route()
        if route.system is None and route.origin:
            await self._placing.ask(self.url, route.origin)
            route = await self._route()
        desk.memory.url = desk.redactor.text(self.url)
        return await self._assemble(route)

    async def picture(self) -> bytes | None:
        return await self.running.screenshot() if self.running and self._desk.options.screenshots else None

    async def cookie_header(self, system: str, url: str) -> str:
        """The person's cookies for a call, signing in first if there is no state yet."""
        if self._desk.policy.systems[system].sign_in and not (await self.logins.of(system)).state:
            await self.renew_login(system)
        return await (self.running.cookie_header(url) if self.running else self.logins.cookie_header(system, url))

    async def keep_cookies(self, system: str, url: str, set_cookie: Sequence[str]) -> None:
        if received := cookies.received(set_cookie, url):
            await self.logins.keep_cookies(system, received)
            if self.running:
                await self.running.restore({"cookies": received})

    async def renew_login(self, system: str) -> bool:
        """Opens the system's sign-in page, signs in if it asks, and comes back."""
        if not (self._desk.policy.systems[system].sign_in or await self.logins.is_saved(system)):
            return False
        async with self._launching:
            page, browser = self.url, self.running or await self._launch()
            self.running = browser
            await browser.goto("about:blank")
            await browser.goto(self._signing_in.page_of(system))
            await self._signing_in.if_asked(browser, system, None)
            if signed_in := not await self._signing_in.is_signed_out(browser, system):
                await self.logins.capture(browser, system)
            await self.open(page)
        return signed_in

    async def close(self) -> None:
        browser, self.running = self.running, None
        if browser is None:
            return
        try:
            with suppress(Failed, TimeoutError):  # servers renew cookies as they are used
                async with asyncio.timeout(_SAVING_SECONDS):
                    for system in self._visited:
                        if await self.logins.is_saved(system):
                            await self.logins.capture(browser, system)
        finally:
            await browser.close()

    async def _launch(self) -> Browser:
        desk = self._desk
        browser = await Browser.launch(
            origins=desk.policy.reachable_origins(desk.person.roles),
            never=desk.options.own_origins,
            judge=self.guarding.judge_page_request,
            confirm=self.guarding.confirm,
            states=await self.logins.states(),
            executable=desk.options.chromium,
            downloads=desk.options.downloads,
        )
        browser.before_step, browser.redactor = self._route, desk.redactor
        return browser

    async def _route(self) -> Route:
        if self.running:
            await self.running.loaded()
            self.url = await self.running.url()
            if markers := self._desk.policy.router.markers(self.url):
                self._read = {self.url: await self.running.content(markers)}
        return self._placing.route(self.url, self._read.get(self.url))

    async def _on_screen(self) -> Assembly:
        """For the guard, which cannot read a page that may be waiting for its answer."""
        url = await self.running.url() if self.running else self.url
        return self._desk.policy.assemble(self._placing.route(url, self._read.get(url)), self._desk.person.roles)

    async def _assemble(self, route: Route) -> Assembly:
        assembly = self._desk.policy.assemble(route, self._desk.person.roles)
        if assembly is not self.assembly:
            self.assembly = assembly
            held = {"controllers": [*assembly.controllers, *assembly.workflows], "collections": [*assembly.collections]}
            reason = str(assembly.refusal or route.reason)
            await self._desk.record(Step("route", assembly.system, self.url, output=held, message=reason))
        return assembly

    def _likely_system(self, url: str, routed: str | None = None) -> str | None:
        """Whose sign-in page this may be. Such a page often lies outside its system's rules, or lacks its marker."""
        policy, roles, address = self._desk.policy, self._desk.person.roles, urls.parse(url)
        if system := routed or self._placing.route(url, None).system:
            return system
        systems = policy.systems_on(address.origin, roles) if address else []
        return systems[0] if len(systems) == 1 else None
