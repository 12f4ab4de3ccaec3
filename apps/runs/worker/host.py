"""The engine's `Host`, on the database."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, repeat
from typing import Any

from django.conf import settings
from django.utils.translation import gettext as _

from apps.accounts import vault
from apps.runs import shapes
from apps.runs.models import Question, Status
from apps.runs.worker import recording, standing
from apps.runs.worker.claims import Claim
from apps.runs.worker.database import db
from remit.agent import ports
from remit.policy.compiled import Policy

POLL_SECONDS = 0.25
MOST_UNSTORED = 200


def _pauses() -> Iterator[float]:
    """A script answers at once and a person does not, so a long wait is polled less often."""
    return chain(repeat(POLL_SECONDS / 10, 40), repeat(POLL_SECONDS))


class DatabaseHost:
    def __init__(self, claim: Claim, policy: Policy) -> None:
        self.claim, self.policy = claim, policy
        self.memory = ports.Memory(**claim.session.memory)
        self.waits = 0  # how many of its calls are waiting for a person
        self.has_used_a_page = False
        self._one_question = asyncio.Lock()
        self._saved_logins: set[str] | None = None
        self._traffic: list[ports.Traffic] = []
        self._background_denials = 0

    async def ask(self, question: ports.Question) -> ports.Reply:
        await self.flush()
        async with self._one_question:
            row = await db(standing.pose, self.claim, question)
            try:
                with self._waiting():
                    await self.wait_for_answer(row)
            finally:  # also when the page that asked has gone, and the wait is cancelled
                reply = await db(standing.collect_reply, self.claim, row)
            self._saved_logins = None  # the person may have saved one meanwhile
            return reply

    async def wait_for_answer(self, question: Question) -> None:
        for pause in _pauses():
            if await db(standing.is_settled, question):
                return
            await asyncio.sleep(pause)

    async def checkpoint(self) -> ports.Halts:
        return await db(standing.check, self.claim) or await self._sit_out_pause()

    async def record(self, step: ports.Step) -> None:
        await db(recording.store_step, self.claim, self.policy, step, self.memory)
        controller = self.policy.controllers.get(step.action)
        if step.screenshot or step.kind == "browser" or (controller and controller.browser):
            self.has_used_a_page = True
        await self.flush()

    async def deny(self, denial: ports.Denial) -> None:
        if denial.background:
            self._background_denials += 1
        else:
            await db(recording.store_denial, self.claim, denial)

    async def notice(self, traffic: ports.Traffic) -> None:
        self._traffic.append(traffic)
        if len(self._traffic) >= MOST_UNSTORED:
            await self.flush()

    async def login(self, system: str) -> ports.Login | None:
        """A new browser asks about every system, and a person has logins for few."""
        user = self.claim.session.user
        if user and self._saved_logins is None:
            self._saved_logins = await db(lambda: set(user.logins.values_list("system", flat=True)))
        return await db(vault.read_login, user, system) if user and system in (self._saved_logins or ()) else None

    async def save_state(self, system: str, state: dict[str, Any]) -> None:
        if user := self.claim.session.user:
            await db(vault.keep_state, user, system, state)
            self._saved_logins = None

    async def secret(self, name: str) -> str | None:
        return await db(vault.read_secret, name)

    async def flush(self) -> None:
        """Stores what is only counted. It is kept until now, so that a noisy page does not wait for the database."""
        traffic, count = self._traffic, self._background_denials
        self._traffic, self._background_denials = [], 0
        if traffic:
            await db(shapes.count, traffic)
        if count:
            await db(recording.count_background_denials, self.claim, count)

    async def _sit_out_pause(self) -> ports.Halts:
        deadline = time.monotonic() + settings.REMIT_WAIT_SECONDS
        async with self._one_question:
            await db(standing.mark, self.claim, Status.WAITING)
            with self._waiting():
                while (halts := await db(standing.check, self.claim)) is None:
                    if time.monotonic() > deadline:
                        raise ports.Stopped(_("The session was paused for too long."))
                    await asyncio.sleep(POLL_SECONDS)
            await db(standing.mark, self.claim, Status.RUNNING)
        return halts

    @contextmanager
    def _waiting(self) -> Iterator[None]:
        self.waits += 1
        try:
            yield
        finally:
            self.waits -= 1
