"""The browser, as the rest of the engine uses it."""

import asyncio
from base64 import b64decode
from collections.abc import Awaitable, Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

from remit.agent import cookies
from remit.agent.browser import process
from remit.agent.browser.clock import Clock
from remit.agent.browser.connection import CommandError, Connection
from remit.agent.browser.downloads import Downloads
from remit.agent.browser.interception import Interceptor, Judge
from remit.agent.browser.proxy import Proxy
from remit.agent.browser.steps import StepRunner, open_page
from remit.agent.browser.storage import State, Storage
from remit.agent.browser.tab import LOAD_LIMIT
from remit.agent.browser.tabs import Confirm, Tabs
from remit.agent.ports import Failed
from remit.agent.redaction import Redactor
from remit.language import gettext as _
from remit.policy.page import PageContent
from remit.policy.schema import BrowserStep, PageMarker

_START_SECONDS = 60


class Browser:
    """Every method raises Failed once Chromium or its guard has gone."""

    cdp_url: str  # where browser-use attaches
    before_step: Callable[[], Awaitable[object]] | None = None  # called before each declared step
    redactor: Redactor | None = None

    def __init__(
        self,
        chromium: process.Chromium,
        origins: Iterable[str],
        never: Iterable[str],
        judge: Judge,
        confirm: Confirm | None,
    ) -> None:
        self.chromium, self._clock, self._closed = chromium, Clock(), False
        self._connection = Connection(on_lost=self._cut_off)
        self._interceptor = Interceptor(self._connection, self._clock, judge)
        self._proxy = Proxy(origins, never, self._interceptor.allows)
        self._tabs = Tabs(self._connection, self._clock, confirm)
        self._downloads = Downloads(self._connection)
        self._storage = Storage(self._connection, self._tabs, self._interceptor)

    @classmethod
    async def launch(
        cls,
        *,
        origins: Iterable[str],
        judge: Judge,
        confirm: Confirm | None,
        states: Iterable[State] = (),
        never: Iterable[str] = (),
        executable: str | None = None,
        downloads: Path | None = None,
        headless: bool = True,
    ) -> Self:
        """It can connect to `origins` alone, and to none of `never` even if they are among them.

        With no `confirm`, dialogs are left to whoever sits at the window.
        """
        browser = cls(process.take(executable, headless=headless), origins, never, judge, confirm)
        try:
            await browser._start(downloads or browser.chromium.folder / "downloads")
            for state in states:
                await browser.restore(state)
        except BaseException:
            await browser.close()
            raise
        return browser

    @property
    def target_id(self) -> str:
        """The tab on screen."""
        return next((tab.id for tab in self._tabs.all), "")

    async def focus(self, target_id: str) -> None:
        await self._catch_up()
        if tab := self._tabs.find(target_id):
            self._tabs.focus(tab)

    async def url(self) -> str:
        """Never waits for the page, so a judge may call it while it holds the page's request."""
        await self._catch_up()
        return self.last_url

    @property
    def last_url(self) -> str:
        """The address on screen, as of the last event that Chromium sent."""
        return next((self._tabs.owner(tab).url for tab in self._tabs.all), "about:blank")

    async def content(self, markers: Iterable[PageMarker]) -> PageContent:
        """Waits for a held request, so a judge must not call it. A page that cannot be read shows nothing."""
        wanted = list(markers)
        selectors, with_text = [each.selector for each in wanted if each.selector], any(each.text for each in wanted)
        for _attempt in range(3):  # the page may be replaced while it is read
            tab = self._tabs.owner(await self._tabs.current())
            with suppress(CommandError, TimeoutError):
                title, text, found = await self._clock.limit(tab.call("content", selectors, with_text), LOAD_LIMIT / 3)
                return PageContent(title, text, frozenset(found))
            await tab.loaded()
        return PageContent()

    async def goto(self, url: str) -> None:
        """Raises Failure if the page was refused or cannot be reached."""
        await open_page(await self._tabs.current(), url)
        await self._downloads.settle()

    async def settle(self) -> None:
        await (await self._tabs.current()).settle()
        await self._downloads.settle()

    async def loaded(self) -> None:
        """Waits for a navigation that is under way. It costs nothing when there is none."""
        await self._catch_up()
        await (await self._tabs.current()).loaded()

    async def run_steps(self, steps: Sequence[BrowserStep], values: Mapping[str, Any], base_url: str) -> Any:
        """What the steps read: one unnamed read as it is, else an object by `save_as`. Raises Failure."""
        return await StepRunner(self._tabs, values, base_url).run(steps, self.before_step)

    def alerts(self) -> list[str]:
        """What the page's last few `alert()`s said, since this was last called."""
        said, self._tabs.alerts = self._tabs.alerts, []
        return said

    def downloads(self) -> list[str]:
        """The names of the files that have been saved since this was last called."""
        names, self._downloads.finished = self._downloads.finished, []
        return names

    async def state(self, origins: Collection[str]) -> State:
        return await self._storage.save(origins)

    async def restore(self, state: State) -> None:
        await self._storage.restore(state)

    async def cookie_header(self, url: str) -> str:
        return cookies.header((await self._connection.send("Storage.getCookies"))["cookies"], url)

    async def screenshot(self) -> bytes | None:
        """A JPEG. None if the page shows a secret, which a picture cannot have hidden, or cannot be drawn."""
        tab = await self._tabs.current()
        with suppress(CommandError, TimeoutError):
            async with asyncio.timeout(0.5 if self._clock.holds else 5):  # a held navigation freezes its page
                if self.redactor and self.redactor.finds(await tab.call("visibleText")):
                    return None
                shot = await tab.send("Page.captureScreenshot", format="jpeg", quality=60, optimizeForSpeed=True)
                return b64decode(shot["data"])
        return None

    async def close(self) -> None:
        if not self._closed:
            self._closed = True
            self._connection.drop()
            await asyncio.sleep(0)  # the loop lets go of its sockets
            await asyncio.to_thread(self.chromium.discard)

    async def _start(self, downloads: Path) -> None:
        await asyncio.get_running_loop().create_unix_connection(lambda: self._connection, sock=self.chromium.line)
        try:
            async with asyncio.timeout(_START_SECONDS):
                await self._interceptor.start()
                await self._proxy.start(self.chromium)  # no network until the guard is in place
                await self._tabs.start()
                await self._downloads.start(downloads)
                self.cdp_url = await self._debugging_url()
        except (Failed, TimeoutError):
            raise Failed(_("Chromium did not start: {detail}").format(detail=self.chromium.last_words())) from None

    async def _debugging_url(self) -> str:
        while True:
            with suppress(FileNotFoundError, ValueError):
                port, path = (self.chromium.profile / "DevToolsActivePort").read_text().split()
                return f"ws://127.0.0.1:{port}{path}"
            await asyncio.sleep(0.005)

    async def _catch_up(self) -> None:
        """Chromium answers in order, so by now every event that it had sent has been heard."""
        await self._connection.send("Browser.getVersion")

    def _cut_off(self) -> None:
        self._proxy.close()
        self.chromium.kill()
