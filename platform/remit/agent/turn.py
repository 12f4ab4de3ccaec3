"""One request of a session, as its deciders see it."""

import asyncio
from collections.abc import Mapping, Set
from dataclasses import asdict, dataclass, field, replace
from typing import Any, get_args

from remit.agent.browser import Browser
from remit.agent.calls import Calls
from remit.agent.desk import Desk
from remit.agent.ports import Failed, Memory, Question, Step
from remit.agent.surface import Surface
from remit.capabilities.intents import Intents
from remit.capabilities.outcome import Failure, Outcome
from remit.knowledge.ports import Passage, Retriever
from remit.language import Reason
from remit.policy import urls
from remit.policy.assembly import Assembly
from remit.policy.compiled import Policy
from remit.policy.gate import check_call
from remit.policy.schema import BROWSER_CORE, Offer
from remit.policy.schema.controllers import ActionGroup


@dataclass
class SessionTurn:
    task: str
    desk: Desk
    surface: Surface
    calls: Calls
    retriever: Retriever
    intents: Intents
    early_replies: list[dict[str, Any]] = field(default_factory=list)
    _found: dict[tuple[tuple[str, ...], str], list[Passage]] = field(default_factory=dict)

    @property
    def policy(self) -> Policy:
        return self.desk.policy

    @property
    def memory(self) -> Memory:
        return self.desk.memory

    async def browser(self) -> Browser:
        return await self.surface.browser()

    async def open(self, url: str) -> None:
        await self.surface.open(url)

    async def picture(self) -> bytes | None:
        return await self.surface.picture()

    async def look(self) -> Assembly:
        return await self.surface.look()

    async def passages(self, assembly: Assembly, query: str) -> list[Passage]:
        search = (assembly.collections, query)
        if assembly.collections and search not in self._found:
            clock = asyncio.get_running_loop().time
            began = clock()
            hits = await asyncio.to_thread(self.retriever.search, assembly.collections, query)
            found = self._found[search] = [hit for hit in hits if hit.collection in assembly.collections]
            step = Step("retrieve", input={"query": query}, output=[asdict(passage) for passage in found])
            await self.record(replace(step, milliseconds=(clock() - began) * 1000))
        return self._found.get(search, [])

    async def menu(self, assembly: Assembly, query: str) -> Mapping[str, Offer]:
        menu = await asyncio.to_thread(self.intents.menu, assembly, query)
        return {key: offer for key, offer in menu.items() if key not in self.desk.halts.controllers}

    async def begin_step(self) -> None:
        await self.desk.checkpoint(self.surface.assembly.system)
        self.desk.budget.spend_step()

    async def call(
        self, key: str, arguments: dict[str, Any], *, decided_on: Assembly, confirm: bool = False
    ) -> Outcome:
        return await self.calls.call(key, arguments, decided_on, confirm=confirm)

    def groups(self, assembly: Assembly) -> frozenset[str]:
        if self.desk.restrict(check_call(assembly, BROWSER_CORE)._replace(writes=False)).denied:
            return frozenset()
        limit = assembly.controllers[BROWSER_CORE].groups
        return frozenset(get_args(ActionGroup) if limit is None else limit)

    async def may_operate(
        self, action: str, arguments: dict[str, Any], *, groups: Set[str], decided_on: Assembly
    ) -> str | None:
        await self.desk.checkpoint()
        assembly = await self.look()
        # Operating a page is no write in itself: the guard judges each request that comes of it.
        verdict = self.desk.restrict(check_call(assembly, BROWSER_CORE)._replace(writes=False))
        if not verdict.denied and (reason := self._objection(action, arguments, groups, assembly, decided_on)):
            verdict = verdict._replace(decision="deny", reason=reason)
        verdict = await self.desk.approve(verdict, action, arguments, write=None)
        return (await self.calls.refuse(verdict, action)).message if verdict.denied else None

    def _objection(
        self, action: str, arguments: dict[str, Any], groups: Set[str], assembly: Assembly, decided_on: Assembly
    ) -> Reason | None:
        if assembly.system != decided_on.system:
            return Reason("The page has moved to another system.")
        if missing := groups - (self.groups(assembly) & self.groups(decided_on)):
            return Reason("browser_core is limited here, and does not allow: {groups}.", groups=", ".join(missing))
        if action == "navigate" and urls.parse(arguments["url"]) is None:
            return Reason("This is not the address of a web page.")
        return None

    async def refusals(self) -> list[str]:
        return await self.surface.guarding.refusals()

    async def ask(self, question: str) -> str:
        return (await self.desk.ask(Question("text", question, self.surface.assembly.system))).text

    async def record(self, step: Step) -> None:
        step = replace(step, system=step.system or self.surface.assembly.system, url=step.url or self.surface.url)
        if step.kind == "browser" and step.screenshot is None:
            step = replace(step, screenshot=await self.surface.picture())
        await self.desk.record(step)

    async def secret(self, name: str) -> str:
        try:
            return await self.desk.secret(name)
        except Failure as failure:
            raise Failed(failure.message) from None

    def redact(self, text: str) -> str:
        return self.desk.redactor.text(text)
