"""Cookies and local storage, in and out, in Playwright's storage-state format."""

from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager, suppress
from typing import Any
from urllib.parse import urlsplit

from remit.agent.browser.connection import CommandError, Connection
from remit.agent.browser.interception import Interceptor
from remit.agent.browser.tab import LOAD_LIMIT, Tab
from remit.agent.browser.tabs import Tabs
from remit.agent.cookies import Cookie, covers
from remit.policy import urls

State = dict[str, Any]
_COOKIE_FIELDS = ("name", "value", "domain", "path", "expires", "httpOnly", "secure", "sameSite", "sourcePort")


class Storage:
    def __init__(self, connection: Connection, tabs: Tabs, interceptor: Interceptor) -> None:
        self._connection, self._tabs, self._interceptor = connection, tabs, interceptor
        self._restored: set[str] = set()

    async def restore(self, state: State) -> None:
        for cookie in state.get("cookies", []):
            with suppress(CommandError):  # one that Chromium will not take must not cost the others
                await self._connection.send("Storage.setCookies", cookies=[_portable(cookie)])
        for entry in state.get("origins", []):
            if entry.get("localStorage") and (address := urls.parse(entry["origin"])):
                self._restored.add(address.origin)
                await self._call_at(address.origin, "writeStorage", entry["localStorage"])

    async def save(self, origins: Collection[str]) -> State:
        cookies = (await self._connection.send("Storage.getCookies"))["cookies"]
        used = self._restored | self._interceptor.visited
        stores = {
            origin: await self._call_at(origin, "readStorage")
            for origin in sorted(used)
            if any(pattern in origins for pattern in urls.origin_patterns(origin))
        }
        return {
            "cookies": [_portable(each) for each in cookies if any(_belongs(each, at) for at in origins)],
            "origins": [{"origin": origin, "localStorage": items} for origin, items in stores.items() if items],
        }

    async def _call_at(self, origin: str, function: str, *arguments: Any) -> Any:
        async with self._tab_at(origin) as tab:
            with suppress(CommandError, TimeoutError):  # a sandboxed page has no storage
                return await tab.clock.limit(tab.call(function, *arguments), LOAD_LIMIT)

    @asynccontextmanager
    async def _tab_at(self, origin: str) -> AsyncIterator[Tab]:
        """Local storage can be reached only from a page of its origin. An empty one serves, and sends nothing."""
        if shown := next((tab for tab in self._tabs.all if tab.url.startswith(origin + "/")), None):
            yield shown
            return
        self._interceptor.blank_pages.add(page := origin + "/.remit-storage")
        async with self._tabs.aside() as tab:
            await tab.navigate(page)
            await tab.loaded()
            yield tab
            await tab.settle()  # the page hands what it stored to the browser in a later task


def _portable(cookie: Cookie) -> Cookie:
    return {name: cookie[name] for name in _COOKIE_FIELDS if name in cookie}


def _belongs(cookie: Cookie, origin: str) -> bool:
    """Cookies ignore ports, but one system's login must not hold a stale copy of its neighbour's."""
    parts = urlsplit(origin.replace("%2A", "*"))
    host, domain = parts.hostname or "", cookie["domain"]
    on_host = covers(domain, host) or (host.startswith("*.") and domain.endswith(host[1:]))
    return on_host and cookie.get("sourcePort", -1) in (parts.port, 80, 443, -1)
