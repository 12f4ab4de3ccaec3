"""Lets calls run side by side, except those that must run alone."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager


class Lanes:
    def __init__(self) -> None:
        self._running: list[bool] = []  # for each call under way, whether it runs alone
        self._left = asyncio.Event()

    @asynccontextmanager
    async def enter(self, *, alone: bool) -> AsyncIterator[None]:
        while self._running if alone else any(self._running):
            self._left.clear()
            await self._left.wait()
        self._running.append(alone)
        try:
            yield
        finally:
            self._running.remove(alone)
            self._left.set()
