"""Time that stands still while the guard or a person is deciding, so that no wait for approval times a step out."""

import asyncio
import time
from collections.abc import Awaitable, Iterator
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")


class Clock:
    def __init__(self) -> None:
        self.holds = 0
        self._held_since = self._held_for = 0.0
        self._running = asyncio.Event()
        self._running.set()

    async def running(self) -> None:
        await self._running.wait()

    def now(self) -> float:
        return (self._held_since if self.holds else time.monotonic()) - self._held_for

    @contextmanager
    def held(self) -> Iterator[None]:
        if not self.holds:
            self._held_since = time.monotonic()
            self._running.clear()
        self.holds += 1
        try:
            yield
        finally:
            self.holds -= 1
            if not self.holds:
                self._held_for += time.monotonic() - self._held_since
                self._running.set()

    async def limit(self, work: Awaitable[T], seconds: float) -> T:
        """Raises TimeoutError once `seconds` of this clock have passed."""
        deadline, task = self.now() + seconds, asyncio.ensure_future(work)
        try:
            while not task.done():
                if (left := deadline - self.now()) <= 0:
                    raise TimeoutError
                await asyncio.wait([task], timeout=max(left, 0.05))
            return task.result()
        finally:
            task.cancel()
