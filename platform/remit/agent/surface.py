"""What is on screen in a session, and which assembly that gives. The browser starts only when a page is needed."""

import asyncio

from remit.agent.browser import Browser
from remit.agent.desk import Desk
from remit.agent.guarding import Guarding
from remit.agent.ports import Question, Step
from remit.agent.signing_in import Logins
from remit.language import Reason
from remit.language import gettext as _
from remit.policy.assembly import Assembly
from remit.policy.routing import Route


class Surface:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self.url = desk.memory.url
        self.running: Browser | None = None
        self.assembly = Assembly(None, desk.person.roles)
        self.logins = Logins(desk)
        self.guarding = Guarding(desk, self._on_screen)
        self._launching = asyncio.Lock()
        self._placed: tuple[str, str | None] | None = None  # the page that the person was last asked about
        self._signed_in_at = ""

    async def browser(self) -> Browser:
        async with self._launching:
            if self.running is None:
                desk = self._desk
                self.running = await Browser.launch(
                    origins=desk.policy.reachable_origins(desk.person.roles) - desk.options.own_origins,
                    judge=self.guarding.judge_page_request,
                    confirm=self.guarding.confirm,
                    states=await self.logins.states(),
                    executable=desk.options.chromium,
                    downloads=desk.options.downloads,
                )
                await self.open(self.url)
            return self.running

    async def open(self, url: str) -> None:
        self.url = url
        if self.running and url:
            await self.running.goto(url)
            system = self._desk.policy.router.route(url, self._desk.person.roles).system
            await self._sign_in_if_asked(self.running, system, url)

    async def look(self) -> Assembly:
        policy, roles = self._desk.policy, self._desk.person.roles
        if policy.router.markers(self.url):
            await self.browser()
        route = await self._route()
        if self.running and await self._sign_in_if_asked(self.running, route.system, self.url):
            route = await self._route()
        if route.system is None and route.origin:
            route = await self._ask_which_system(route)
        assembly = policy.assemble(route, roles)
        self._desk.memory.url = self._desk.redactor.text(self.url)
        if assembly is not self.assembly:
            self.assembly = assembly
            held = {"controllers": [*assembly.controllers, *assembly.workflows], "collections": [*assembly.collections]}
            reason = str(assembly.refusal or route.reason)
            await self._desk.record(Step("route", assembly.system, self.url, output=held, message=reason))
        return assembly

    async def picture(self) -> bytes | None:
        return await self.running.screenshot() if self.running and self._desk.options.screenshots else None

    async def close(self) -> None:
        if self.running:
            await self.running.close()
            self.running = None

    async def _route(self) -> Route:
        router, content = self._desk.policy.router, None
        if self.running:
            self.url = await self.running.url()
            if markers := router.markers(self.url):
                content = await self.running.content(markers)
        return router.route(self.url, self._desk.person.roles, content)

    async def _on_screen(self) -> Assembly:
        """For the guard, which cannot read a page that may be waiting for its answer."""
        policy, url = self._desk.policy, await self.running.url() if self.running else self.url
        if url == self.url and (policy.router.markers(url) or (self._placed and self._placed[0] == url)):
            return self.assembly
        return policy.assembly_at(url, self._desk.person.roles)

    async def _sign_in_if_asked(self, browser: Browser, system: str | None, wanted: str) -> bool:
        if system is None or not self._desk.policy.may_use(system, self._desk.person.roles):
            return False
        # A page with a password field of its own looks signed out however often we sign in.
        if await browser.url() == self._signed_in_at or not await self.logins.is_signed_out(browser, system):
            return False
        if not await self.logins.sign_in(browser, system):
            return False
        if await browser.url() != wanted:
            await browser.goto(wanted)
        if await self.logins.is_signed_out(browser, system):
            self._signed_in_at = await browser.url()
        return True

    async def _ask_which_system(self, route: Route) -> Route:
        assert route.origin is not None
        desk = self._desk
        options = {key: desk.name_of(key) for key in desk.policy.systems_on(route.origin, desk.person.roles)}
        if options and (self._placed is None or self._placed[0] != self.url):
            text = _("Which system does this page belong to? {url}").format(url=self.url)
            self._placed = (self.url, await choose(desk, Question("system", text, options=options)))
        if options and self._placed and self._placed[1]:
            return Route(self._placed[1], Reason("The person said which system this page belongs to."))
        return route


async def choose(desk: Desk, question: Question) -> str | None:
    """The option that the person picks, by its key or its name."""
    said = (await desk.ask(question)).text.strip().casefold()
    return next((key for key, name in question.options.items() if said in (key.casefold(), name.casefold())), None)
