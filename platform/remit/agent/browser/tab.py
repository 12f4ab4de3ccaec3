"""One tab: where it is, whether it is still busy, and what it shows."""

import asyncio
import json
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from remit.agent.browser.clock import Clock
from remit.agent.browser.connection import CommandError, Connection, Params
from remit.language import gettext as _

_SCRIPT = Path(__file__).with_name("page.js").read_text()
_AWAITED = {"Document", "XHR", "Fetch", "Script"}
_LOAD, _WORLD = "load", "remit"
# In seconds: how long each thing may keep a page busy. A request that outlasts its share is taken for a long poll.
LOAD_LIMIT, _REQUEST_LIMIT, _IMAGES_LIMIT, _RESTLESS_LIMIT, _QUIET = 30, 3, 2, 5, 0.03


class ScriptError(CommandError):
    """The page script threw, as it does for a selector that is not CSS."""


class Tab:
    def __init__(self, connection: Connection, clock: Clock, session: str, info: Params) -> None:
        self.id: str = info["targetId"]
        self.opener: str | None = info.get("openerId")
        self.url: str = "about:blank"  # the committed address, never one that is still being judged
        self.session, self.clock, self._connection = session, clock, connection
        self._busy_until: dict[str, float] = {}
        self._active_at = 0.0
        self._world: str | None = None
        self._crashed = False

    def prepare(self) -> None:
        post = partial(self._connection.post, session=self.session)
        post("Page.enable")
        post("Runtime.enable")
        post("Network.enable", maxTotalBufferSize=0, maxPostDataSize=1)
        post("Emulation.setFocusEmulationEnabled", enabled=True)
        post("Page.addScriptToEvaluateOnNewDocument", source=_SCRIPT, worldName=_WORLD, runImmediately=True)
        post("Runtime.runIfWaitingForDebugger")

    async def ready(self) -> None:
        """Returns once the page has taken in all that was sent to it. A new tab that navigates sooner may crash."""
        await self.send("Runtime.evaluate", expression="0")

    async def send(self, method: str, /, **params: Any) -> Params:
        if self._crashed and method != "Page.navigate":
            raise CommandError(_("The page has crashed."))
        return await self._connection.send(method, self.session, **params)

    async def call(self, function: str, *arguments: Any) -> Any:
        """Calls one of page.js's functions in a world of its own, which the page's scripts cannot alter."""
        if self._world is None:
            await self.ready()
        answer = await self.send(
            "Runtime.evaluate",
            expression=f"{function}(...{json.dumps(arguments)})",
            uniqueContextId=self._world or "none",
            returnByValue=True,
            awaitPromise=True,
        )
        if "exceptionDetails" in answer:
            raise ScriptError(answer["result"].get("description", "").partition("\n")[0])
        return answer["result"].get("value")

    async def navigate(self, url: str) -> str:
        """Chromium's name for what went wrong, or "" if the page opened or turned out to be a download."""
        answer = await self.clock.limit(self.send("Page.navigate", url=url), LOAD_LIMIT)
        return "" if answer.get("isDownload") else str(answer.get("errorText", ""))

    async def settle(self) -> None:
        """Returns once the page has loaded and its requests are answered, or it is plain that they never will be."""
        started = self.clock.now()
        while True:
            with suppress(CommandError, TimeoutError):
                await self.clock.limit(self.call("nextTask"), _REQUEST_LIMIT)  # what a click set off is now announced
            if not self._is_busy(started):
                return
            while self._is_busy(started):
                await self._pause()

    async def loaded(self) -> None:
        if self._crashed:
            with suppress(CommandError, TimeoutError):
                await self.navigate(self.url)
        deadline = self.clock.now() + LOAD_LIMIT
        while self.clock.now() < min(self._busy_until.get(_LOAD, 0), deadline):
            await self._pause()

    async def _pause(self) -> None:
        await self.clock.running()
        await asyncio.sleep(0.005)
        self._connection.check()

    def _is_busy(self, since: float) -> bool:
        now = self.clock.now()
        self._busy_until = {key: until for key, until in self._busy_until.items() if until > now}
        if self.clock.holds:
            return True
        if _LOAD in self._busy_until:
            return now < since + LOAD_LIMIT
        return now < since + _RESTLESS_LIMIT and (bool(self._busy_until) or now < self._active_at + _QUIET)

    def hear(self, event: str, params: Params) -> None:
        own = params.get("frameId") == self.id
        match event:
            case "Page.frameNavigated" if params["frame"]["id"] == self.id:
                frame = params["frame"]
                self.url = frame["url"] + frame.get("urlFragment", "")
                self._busy_until = {_LOAD: self.clock.now() + LOAD_LIMIT}
            case "Page.navigatedWithinDocument" if own:
                self.url = params["url"]
                self._active_at = self.clock.now()
            case "Page.frameRequestedNavigation" | "Page.windowOpen":
                self._active_at = self.clock.now()
            case "Page.frameStartedLoading" if own:
                self._busy_until[_LOAD] = self.clock.now() + LOAD_LIMIT
            case "Page.domContentEventFired" if _LOAD in self._busy_until:
                self._busy_until[_LOAD] = self.clock.now() + _IMAGES_LIMIT
            case "Page.frameStoppedLoading" if own:
                self._busy_until.pop(_LOAD, None)
            case "Network.requestWillBeSent" if params.get("type") in _AWAITED and params["loaderId"]:
                self._busy_until[params["requestId"]] = self.clock.now() + _REQUEST_LIMIT
            case "Network.loadingFinished" | "Network.loadingFailed" if params["requestId"] in self._busy_until:
                del self._busy_until[params["requestId"]]
                self._active_at = self.clock.now()
            case "Runtime.executionContextCreated" if params["context"]["name"] == _WORLD:
                if params["context"]["auxData"]["frameId"] == self.id:
                    self._world, self._crashed = params["context"]["uniqueId"], False
            case "Runtime.executionContextsCleared":
                self._world = None
            case "Inspector.targetCrashed":
                self._crashed = True
                self.closed()

    def closed(self) -> None:
        self._busy_until.clear()
        self._connection.forget(self.session)


EVENTS = (
    "Page.frameNavigated",
    "Page.navigatedWithinDocument",
    "Page.frameRequestedNavigation",
    "Page.windowOpen",
    "Page.frameStartedLoading",
    "Page.domContentEventFired",
    "Page.frameStoppedLoading",
    "Network.requestWillBeSent",
    "Network.loadingFinished",
    "Network.loadingFailed",
    "Runtime.executionContextCreated",
    "Runtime.executionContextsCleared",
    "Inspector.targetCrashed",
)
