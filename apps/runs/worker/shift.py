"""One worker process's sessions.

A session that waits for a person, or lingers for a follow-up, uses no processor. So while all of its sessions
are idle it takes on the next queued one itself, and no number of idle sessions can hold up the others.
"""

import asyncio
import logging
from collections.abc import Callable

from django.conf import settings

from apps.runs.worker import claims
from apps.runs.worker.claims import Claim
from apps.runs.worker.conversation import Conversation
from apps.runs.worker.database import OUTAGES, db
from apps.runs.worker.heartbeat import heartbeat

logger = logging.getLogger(__name__)
POLL_SECONDS = 0.04
HEAD_START_SECONDS = 0.3  # for a free process, before a session comes to share one with a session that waits


class Shift:
    def __init__(self, closing: Callable[[], bool] = lambda: False) -> None:
        self._closing = closing
        self._held: dict[asyncio.Task[None], Conversation] = {}

    async def serve(self) -> None:
        """Returns when it holds no session."""
        with heartbeat(lambda: [each.claim for each in self._held.copy().values()]):
            self._take(await db(claims.claim_oldest))
            while self._held:
                done, _ = await asyncio.wait(self._held, timeout=POLL_SECONDS)
                for task in done:
                    self._let_go(task)
                if self._closing():
                    self._dismiss_idle()
                elif self._has_room():
                    await self._take_another()

    def _has_room(self) -> bool:
        idle = all(each.waiting or each.lingering for each in self._held.values())
        return idle and 0 < len(self._held) < settings.REMIT_PARKED_PER_WORKER

    async def _take_another(self) -> None:
        head_start = HEAD_START_SECONDS if any(each.waiting for each in self._held.values()) else 0
        try:
            self._take(await db(claims.claim_oldest, head_start))
        except OUTAGES as error:
            logger.warning("The queue could not be read: %s", error)

    def _take(self, claim: Claim | None) -> None:
        if claim:
            conversation = Conversation(claim)
            self._held[asyncio.create_task(conversation.run())] = conversation

    def _let_go(self, task: asyncio.Task[None]) -> None:
        session = self._held.pop(task).claim.session
        if not task.cancelled() and (error := task.exception()):
            logger.error("Session %s could not be closed; the sweep will close it", session.pk, exc_info=error)

    def _dismiss_idle(self) -> None:
        """At shutdown, a session that is working may finish, but nothing waits for people."""
        for task, conversation in self._held.items():
            if (conversation.waiting or conversation.lingering) and not task.cancelling():
                task.cancel()
