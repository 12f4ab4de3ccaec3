"""The open tabs, which of them is on screen, and the dialogs that they raise."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from functools import partial

from remit.agent.browser.clock import Clock
from remit.agent.browser.connection import Connection, Params
from remit.agent.browser.tab import EVENTS, Tab

Confirm = Callable[[str], Awaitable[bool]]


class Tabs:
    def __init__(self, connection: Connection, clock: Clock, confirm: Confirm | None) -> None:
        self.alerts: list[str] = []
        self._connection, self._clock, self._confirm = connection, clock, confirm
        self._open: dict[str, Tab] = {}  # by session; the one on screen is first
        self._opening = asyncio.Lock()

    async def start(self) -> None:
        self._connection.listeners |= {event: partial(self._hear, event) for event in EVENTS} | {
            "Target.attachedToTarget": self._attached,
            "Target.detachedFromTarget": self._detached,
            "Page.javascriptDialogOpening": lambda event, session: self._connection.spawn(self._answer(event, session)),
        }
        await self._connection.send(
            "Target.setAutoAttach",
            autoAttach=True,
            waitForDebuggerOnStart=True,
            flatten=True,
            filter=[{"type": "page"}],
        )
        await self.current()

    @property
    def all(self) -> list[Tab]:
        return list(self._open.values())

    def find(self, target_id: str | None) -> Tab | None:
        return next((tab for tab in self._open.values() if tab.id == target_id), None)

    def focus(self, tab: Tab) -> None:
        self._open = {tab.session: tab} | self._open

    def owner(self, tab: Tab) -> Tab:
        """A blank popup belongs to the page that opened it."""
        while tab.url.partition("#")[0] == "about:blank" and (opener := self.find(tab.opener)):
            tab = opener
        return tab

    async def current(self) -> Tab:
        self._connection.check()
        async with self._opening:
            return self.all[0] if self._open else await self._new()

    @asynccontextmanager
    async def aside(self) -> AsyncIterator[Tab]:
        """A tab that is never on screen."""
        tab = await self._new(background=True)
        try:
            yield tab
        finally:
            self._connection.post("Target.closeTarget", targetId=tab.id)

    async def _new(self, *, background: bool = False) -> Tab:
        made = await self._connection.send("Target.createTarget", url="about:blank", background=background)
        tab = self.find(made["targetId"])
        assert tab is not None  # Chromium attaches before it answers
        await tab.ready()
        return tab

    def _attached(self, event: Params, _parent: str) -> None:
        session = event["sessionId"]
        self._open[session] = Tab(self._connection, self._clock, session, event["targetInfo"])
        self._open[session].prepare()

    def _detached(self, event: Params, _parent: str) -> None:
        was_on_screen = event["sessionId"] == next(iter(self._open), None)
        if tab := self._open.pop(event["sessionId"], None):
            tab.closed()
            if was_on_screen and (opener := self.find(tab.opener)):
                self.focus(opener)

    def _hear(self, event: str, params: Params, session: str) -> None:
        if tab := self._open.get(session):
            tab.hear(event, params)

    async def _answer(self, dialog: Params, session: str) -> None:
        if self._confirm is None:
            return
        accept = dialog["type"] in ("alert", "beforeunload")
        if dialog["type"] == "alert":
            self.alerts = [*self.alerts[-4:], dialog["message"]]
        elif dialog["type"] == "confirm":
            with self._clock.held(), suppress(Exception):
                accept = await self._confirm(dialog["message"])
        self._connection.post("Page.handleJavaScriptDialog", session, accept=accept)
