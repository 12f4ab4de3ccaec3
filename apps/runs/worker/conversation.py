"""One claimed session: its request, and the follow-ups that come while its browser is still open."""

import asyncio
import logging
import time
from collections.abc import Callable
from dataclasses import asdict
from typing import TYPE_CHECKING

from django.conf import settings
from django.db import transaction
from django.utils import translation

from apps.runs import engine
from apps.runs.ending import end_early, end_with_answer
from apps.runs.models import Status
from apps.runs.revisions import policy_numbered
from apps.runs.worker import claims
from apps.runs.worker.claims import Claim
from apps.runs.worker.database import db
from apps.runs.worker.host import DatabaseHost
from remit.agent.ports import Answer, Failed, Memory, Stopped
from remit.errors import Refused
from remit.language import Reason
from remit.policy.compiled import Policy
from remit.request_id import request_id

if TYPE_CHECKING:
    from remit.agent.session import Session

logger = logging.getLogger(__name__)
LINGER_POLL_SECONDS = 0.06
POLLS_PER_REVIEW = 8
SHUT_DOWN = Reason("Remit was shut down while this session was open. Nothing will be tried again.")
CRASHED = Reason("Something went wrong inside Remit. Its log has the details, under this session's id.")


class Conversation:
    def __init__(
        self, claim: Claim, make_host: Callable[[Claim, Policy], DatabaseHost] = DatabaseHost, linger: bool = True
    ) -> None:
        self.claim = claim
        self.lingering = False
        self._may_linger = linger
        self._make_host = make_host
        self._host: DatabaseHost | None = None

    @property
    def waiting(self) -> bool:
        return self._host is not None and self._host.waits > 0

    async def run(self) -> None:
        """Whatever happens, the request reaches a final state and the claim is given up."""
        request_id.set(str(self.claim.session.pk))
        try:
            while await self._run_with_one_browser():
                pass
        except Exception as error:
            await self._end(*_explain(error, self.claim))
        finally:
            await self._end(Status.INTERRUPTED, SHUT_DOWN)
            await db(claims.release, self.claim)

    async def _run_with_one_browser(self) -> bool:
        """True if it leaves a follow-up claimed, which needs a new browser because the person's roles have changed."""
        person = self.claim.person
        policy = await db(policy_numbered, self.claim.session.revision)
        host = self._host = self._make_host(self.claim, policy)
        async with await db(engine.open_session, policy, person, host, memory=host.memory) as session:
            while self.claim.person == person:
                host.claim = self.claim
                if not (await self._answer(session, host) and await self._linger(host)):
                    return False
        return True

    async def _answer(self, session: "Session", host: DatabaseHost) -> bool:
        exchange = self.claim.exchange
        translation.activate(exchange.language or settings.LANGUAGE_CODE)
        try:
            answer = await session.run(exchange.task, exchange.url or None)
        except Exception as error:
            await db(self.claim.held.update, memory=asdict(session.memory))
            await self._end(*_explain(error, self.claim))
            return False
        finally:
            await host.flush()
        await db(_store_answer, self.claim, answer, session.memory)
        return True

    async def _linger(self, host: DatabaseHost) -> bool:
        """Keeps the page as it is for a while. True once a follow-up is claimed."""
        deadline = time.monotonic() + settings.REMIT_LINGER_SECONDS
        self.lingering = self._may_linger and host.has_used_a_page
        if self.lingering:
            engine.prepare_next_browser()
        while self.lingering and time.monotonic() < deadline and await db(claims.may_linger, self.claim):
            for _ in range(POLLS_PER_REVIEW):
                if follow_up := await db(claims.claim_follow_up, self.claim):
                    self.claim, self.lingering = follow_up, False
                    return True
                await asyncio.sleep(LINGER_POLL_SECONDS)
        return False

    async def _end(self, status: Status, why: str | Reason) -> None:
        if await db(self.claim.live.exists):
            await db(end_early, self.claim.live, status, why)


@transaction.atomic
def _store_answer(claim: Claim, answer: Answer, memory: Memory) -> None:
    claim.held.update(memory=asdict(memory))
    end_with_answer(claim.live, answer)


def _explain(error: Exception, claim: Claim) -> tuple[Status, str | Reason]:
    if isinstance(error, Stopped):
        return Status.STOPPED, str(error)
    if isinstance(error, Failed | Refused):
        return Status.FAILED, str(error)
    logger.error("Session %s crashed", claim.session.pk, exc_info=error)
    return Status.FAILED, CRASHED
