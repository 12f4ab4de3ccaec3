"""The session loop: find the system, let a decider work, and remember what was observed."""

import asyncio
import traceback
from collections.abc import Iterator
from dataclasses import replace
from typing import NoReturn, Self

from remit.agent.budget import Budget
from remit.agent.calls import Calls
from remit.agent.deciding import Decider
from remit.agent.desk import Desk
from remit.agent.placing import choose
from remit.agent.planner import Planner
from remit.agent.ports import Answer, Denial, Failed, GaveUp, Host, Memory, Options, Person, Question
from remit.agent.surface import Surface
from remit.agent.turn import SessionTurn
from remit.capabilities.intents import Intents
from remit.capabilities.outcome import Failure
from remit.errors import Refused
from remit.knowledge.ports import Retriever
from remit.language import gettext as _
from remit.policy import urls
from remit.policy.compiled import Policy

_WATCH_SECONDS = 0.5
_DEFAULTS = Options()


class Session:
    """One conversation, pinned to one policy. It keeps its browser until it is closed."""

    def __init__(
        self,
        policy: Policy,
        person: Person,
        host: Host,
        retriever: Retriever,
        intents: Intents,
        options: Options = _DEFAULTS,
        memory: Memory | None = None,
    ) -> None:
        self.memory = memory or Memory()
        self._desk = Desk(policy, person, options, self.memory, host, Budget(options.limits))
        self._surface = Surface(self._desk)
        self._calls = Calls(self._desk, self._surface)
        self._retriever, self._intents = retriever, intents

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *details: object) -> None:
        await self._surface.close()

    async def run(self, task: str, url: str | None = None) -> Answer:
        """Answers one request. Without `url`, it goes on from the page that the last one left."""
        self._desk.budget.renew()
        work, watch = asyncio.ensure_future(self._work(task, url)), asyncio.ensure_future(self._watch())
        try:
            done, _pending = await asyncio.wait((work, watch), return_when=asyncio.FIRST_COMPLETED)
            answer = (work if work in done else watch).result()
        except (Failed, Failure, Refused) as error:
            kind = type(error) if isinstance(error, Failed) else Failed
            raise kind(self._desk.redactor.text(str(error))) from None
        except Exception:
            if self._desk.redactor.finds(report := traceback.format_exc()):
                raise RuntimeError(self._desk.redactor.text(report)) from None  # a crash is logged, with its message
            raise
        finally:
            work.cancel()
            watch.cancel()
            await asyncio.gather(work, watch, return_exceptions=True)
        return self._remember(task, answer)

    async def _watch(self) -> NoReturn:
        """Ends a step that is taking long, such as a model's reply, as soon as the session must stop."""
        while True:
            await asyncio.sleep(_WATCH_SECONDS)
            await self._desk.checkpoint(self._surface.assembly.system)
            self._desk.budget.check_time()

    async def _work(self, task: str, url: str | None) -> Answer:
        await self._desk.checkpoint()
        if url:
            await self._surface.open(url)
        await self._find_system(task)
        await self._desk.checkpoint(self._surface.assembly.system)
        turn = SessionTurn(task, self._desk, self._surface, self._calls, self._retriever, self._intents)
        for decider in self._deciders():
            if answer := await decider.decide(turn):
                return answer
        raise GaveUp(_("No controller or document covers this request, and no language model is configured."))

    def _deciders(self) -> Iterator[Decider]:
        yield Planner(self._intents)
        if self._desk.policy.model_for(self._surface.assembly.system):
            from remit.agent.navigator import Navigator  # browser-use takes seconds to import

            yield Navigator()

    async def _find_system(self, task: str) -> None:
        """Turns to the system that the request is for before any model sees it, so that no prompt mixes two."""
        desk, surface = self._desk, self._surface
        assembly = await surface.look()
        blank = urls.parse(surface.url) is None
        if assembly.refusal is None or blank:
            other = await asyncio.to_thread(self._intents.choose_system, desk.policy, assembly, task)
            if other := other or (await self._ask_for_system() if blank else None):
                await surface.open(desk.policy.systems[other].start_url)
                assembly = await surface.look()
        if assembly.refusal and not assembly.collections:
            await desk.deny(Denial("request", f"GET {surface.url}", str(assembly.refusal), assembly.system))
            raise GaveUp(str(assembly.refusal))

    async def _ask_for_system(self) -> str | None:
        desk = self._desk
        options = {key: desk.name_of(key) for key in desk.policy.usable_systems(desk.person.roles)}
        question = Question("system", _("Which system is this request for?"), options=options)
        return await choose(desk, question) if options else None

    def _remember(self, task: str, answer: Answer) -> Answer:
        hide = self._desk.redactor.data
        answer = replace(answer, text=hide(answer.text), table=hide(answer.table), observed=hide(answer.observed))
        system = self._surface.assembly.system or ""
        exchange = {"request": hide(task), "answer": answer.text, "system": system, "observed": answer.observed}
        self.memory.exchanges.append(exchange)
        return answer
