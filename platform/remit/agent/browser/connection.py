"""The guard's own line to Chromium's DevTools: JSON messages, each ended by a NUL."""

import asyncio
import json
from collections.abc import Callable, Coroutine
from itertools import count
from typing import Any, cast

from remit.agent.ports import Failed
from remit.language import gettext as _

Params = dict[str, Any]


class CommandError(Exception):
    """Chromium refused a command, most often because its page has gone."""


class Connection(asyncio.Protocol):
    def __init__(self, on_lost: Callable[[], None]) -> None:
        self.listeners: dict[str, Callable[[Params, str], None]] = {}  # by event; also given the session's id
        self.lost = False
        self._on_lost = on_lost
        self._ids = count(1)
        self._waiting: dict[int, tuple[str | None, asyncio.Future[Params]]] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._partial: list[bytes] = []

    def post(self, method: str, /, session: str | None = None, **params: Any) -> int:
        """Sends a command whose answer does not matter."""
        number = next(self._ids)
        message = {"id": number, "method": method, "params": params} | ({"sessionId": session} if session else {})
        if not self.lost:
            self._transport.write(json.dumps(message).encode() + b"\0")
        return number

    async def send(self, method: str, session: str | None = None, /, **params: Any) -> Params:
        self.check()
        number, answer = self.post(method, session, **params), asyncio.get_running_loop().create_future()
        self._waiting[number] = session, answer
        try:
            return cast(Params, await answer)
        finally:
            del self._waiting[number]

    def spawn(self, work: Coroutine[Any, Any, None]) -> None:
        """Runs an event's work beside all others, for no longer than the connection lasts."""
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    def check(self) -> None:
        if self.lost:
            raise _stopped()

    def forget(self, session: str) -> None:
        """Chromium never answers what was sent to a tab that has closed."""
        for sent_to, answer in self._waiting.values():
            if sent_to == session and not answer.done():
                answer.set_exception(CommandError(_("The tab was closed.")))

    def drop(self) -> None:
        """Chromium releases every held request when this line closes, so `on_lost` has to come first."""
        if self.lost:
            return
        self.lost = True
        self._on_lost()
        self._transport.abort()
        for task in self._tasks:
            task.cancel()
        for _session, answer in self._waiting.values():
            if not answer.done():
                answer.set_exception(_stopped())

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)

    def connection_lost(self, exc: Exception | None) -> None:
        self.drop()

    def data_received(self, data: bytes) -> None:
        *complete, rest = data.split(b"\0")
        for last_part in complete:
            text, self._partial = b"".join([*self._partial, last_part]).decode(errors="replace"), []
            self._receive(json.loads(text))
        self._partial.append(rest)

    def _receive(self, message: Params) -> None:
        if listener := self.listeners.get(message.get("method", "")):
            listener(message["params"], message.get("sessionId", ""))
        elif message.get("id") in self._waiting and not (answer := self._waiting[message["id"]][1]).done():
            if "error" in message:
                answer.set_exception(CommandError(message["error"]["message"]))
            else:
                answer.set_result(message["result"])


def _stopped() -> Failed:
    return Failed(_("The browser has stopped."))
