"""Puts each outgoing request of a session to the request rules, and acts on the verdict."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import lru_cache

from remit.agent.desk import Desk
from remit.agent.ports import Denial, Question, Step, Stopped, Traffic
from remit.language import Reason
from remit.language import gettext as _
from remit.policy import urls
from remit.policy.assembly import Assembly
from remit.policy.fields import Fields, Unreadable
from remit.policy.guard import Guard
from remit.policy.request import Request
from remit.policy.schema import digest
from remit.policy.verdict import Verdict

OnScreen = Callable[[], Awaitable[Assembly]]
_guard_of = lru_cache(maxsize=8)(Guard)


class Guarding:
    def __init__(self, desk: Desk, on_screen: OnScreen) -> None:
        self._desk, self._on_screen = desk, on_screen
        self._guard = _guard_of(desk.policy)
        self._nowhere = Assembly(None, desk.person.roles)
        self._caller: str | None = None
        self._refusals: list[str] = []
        self._hearings: set[asyncio.Future[Verdict]] = set()

    @contextmanager
    def on_behalf_of(self, controller: str) -> Iterator[None]:
        """While a browser controller runs, the page's requests are that controller's."""
        self._caller = controller
        try:
            yield
        finally:
            self._caller = None

    async def judge_page_request(self, request: Request, background: bool) -> bool:
        verdict = self._judge(request, self._nowhere, self._caller)
        if verdict.allowed and not verdict.writes and verdict.controller is None:
            return True
        hearing = asyncio.ensure_future(self._hear_page_request(request, background))
        self._hearings.add(hearing)
        hearing.add_done_callback(self._hearings.discard)
        try:
            return (await hearing).allowed
        except Stopped:
            return False

    async def judge_call_request(self, request: Request, assembly: Assembly, caller: str) -> Verdict:
        return await self._settle(request, assembly, caller, background=False)

    async def confirm(self, message: str) -> bool:
        """A page's confirm() goes to the person."""
        assembly = await self._on_screen()
        question = Question("approval", _("The page asks for confirmation."), assembly.system, "confirm", {"": message})
        with suppress(Stopped):
            return (await self._desk.ask(question)).approved
        return False

    async def refusals(self) -> list[str]:
        while self._hearings:
            await asyncio.wait(self._hearings)
        lines, self._refusals = self._refusals, []
        return lines

    async def _hear_page_request(self, request: Request, background: bool) -> Verdict:
        verdict = await self._settle(request, await self._on_screen(), self._caller, background)
        if verdict.denied and not background:
            line = _("Refused {request}: {reason}").format(request=_describe(request), reason=verdict.reason)
            self._refusals.append(self._desk.redactor.text(line))
        return verdict

    def _judge(self, request: Request, on_screen: Assembly, caller: str | None) -> Verdict:
        address = urls.parse(request.url)
        if address and address.origin in self._desk.options.own_origins:
            return Verdict("deny", Reason("An agent may not reach Remit itself."))
        return self._desk.restrict(self._guard.judge(request, on_screen, caller))

    async def _settle(self, request: Request, on_screen: Assembly, caller: str | None, background: bool) -> Verdict:
        desk, target, fields = self._desk, _describe(request), _fields_of(request)
        if not background:
            await desk.checkpoint()
        first = self._judge(request, on_screen, caller)
        covered = caller is not None and first.controller == caller  # the gate has approved and traced it
        if covered and first.allowed:
            return first
        if background and first.decision == "ask":
            first = first._replace(decision="deny")
        values = {name: found[0] if len(found) == 1 else found for name, found in fields.items()}
        write = digest([request.method, request.url, fields]) if first.writes else None
        verdict = await desk.approve(first, target, values, write)
        address = urls.parse(request.url)
        if address and (first.unclaimed or first.denied):
            origin, path = address.origin, address.path
            await desk.notice(
                Traffic(request.method, origin, path, fields, first.system, on_screen.system, verdict.denied)
            )
        if verdict.denied:
            reason = str(verdict.reason)
            await desk.deny(Denial("request", target, reason, verdict.system, verdict.controller, background))
        elif verdict.writes or verdict.controller:
            sent = {"method": request.method, "url": request.url, "fields": values}
            step = Step("request", verdict.system, request.url, verdict.controller or "", input=sent)
            step = replace(step, verdict=first.decision, writes=verdict.writes)
            if verdict.writes:
                await desk.record(replace(step, kind="intent", action=verdict.controller or target))
            await desk.record(step)
        return verdict


def _describe(request: Request) -> str:
    return f"{request.method} {request.url[:300]}"


def _fields_of(request: Request) -> dict[str, list[str]]:
    address = urls.parse(request.url)
    try:
        return dict(Fields(request, address.query if address else "").values)
    except Unreadable:
        return {}
