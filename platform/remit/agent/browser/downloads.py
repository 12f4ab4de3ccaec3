"""The files that pages hand over."""

import asyncio
from contextlib import suppress
from pathlib import Path

from remit.agent.browser.connection import Connection, Params

_LIMIT_SECONDS = 60


class Downloads:
    def __init__(self, connection: Connection) -> None:
        self.finished: list[str] = []
        self._connection = connection
        self._running: dict[str, tuple[str, asyncio.Event]] = {}

    async def start(self, folder: Path) -> None:
        self._connection.listeners |= {"Browser.downloadWillBegin": self._began, "Browser.downloadProgress": self._went}
        await self._connection.send(
            "Browser.setDownloadBehavior", behavior="allow", downloadPath=str(folder), eventsEnabled=True
        )

    async def settle(self) -> None:
        """One that outlasts the limit goes on, and is not waited for again."""
        with suppress(TimeoutError):
            async with asyncio.timeout(_LIMIT_SECONDS):
                for _name, ended in list(self._running.values()):
                    await ended.wait()
        self._running.clear()

    def _began(self, event: Params, _session: str) -> None:
        self._running[event["guid"]] = event["suggestedFilename"], asyncio.Event()

    def _went(self, event: Params, _session: str) -> None:
        if event["state"] != "inProgress" and event["guid"] in self._running:
            name, ended = self._running.pop(event["guid"])
            self.finished += [name] if event["state"] == "completed" else []
            ended.set()
