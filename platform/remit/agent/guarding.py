"""Puts each outgoing request of a session to the request rules, and acts on the verdict."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import lru_cache

from remit.agent.desk import NOT_APPROVED, Desk
from remit.agent.ports import Denial, Question, Step, Stopped, Traffic
from remit.agent.request_values import RequestValues
from remit.language import Reason
from remit.language import gettext as _
from remit.policy import urls
from remit.policy.assembly import Assembly
from remit.policy.guard import Guard
from remit.policy.request import Request
from remit.policy.verdict import Verdict

OnScreen = Callable[[], Awaitable[Assembly]]
_guard_of = lru_cache(maxsize=8)(Guard)
_MOST_LINES = 5
_OWN_ADDRESS = Verdict("deny", Reason("An agent may not reach Remit itself."))
_UNASKED = Reason("It needs approval, and the page sent it in the background.")


class Guarding:
    def __init__(self, desk: Desk, on_screen: OnScreen, placed: Callable[[str], str | None]) -> None:
        """`placed` gives the system that the person has said an address belongs to."""
        self._desk, self._on_screen, self._placed = desk, on_screen, placed
        self._guard = _guard_of(desk.policy)
        self._nowhere = Assembly(None, desk.person.roles)
        self._own = {address.origin for origin in desk.options.own_origins if (address := urls.parse(origin))}
        self._caller: str | None = None
        self._covered: set[str] = set()  # the writes that the running controller has sent
        self._declined: set[str] = set()  # so that a page which retries cannot wear the person down
        self._refusals: dict[str, bool] = {}  # each line, and whether it kept a business action from happening
        self._hearings: set[asyncio.Future[Verdict]] = set()

    @contextmanager
    def on_behalf_of(self, controller: str) -> Iterator[None]:
        """While a browser controller runs, the page's requests are that controller's."""
        self._caller, self._covered = controller, set()
        try:
            yield
        finally:
            self._caller = None

    async def judge_page_request(self, request: Request, background: bool) -> bool:
        verdict = self._judge(request, self._nowhere, None)
        if verdict.allowed and not verdict.writes and verdict.controller is None:
            return True
        hearing = asyncio.ensure_future(self._hear(request, self._caller, background))
        self._hearings.add(hearing)
        hearing.add_done_callback(self._hearings.discard)
        with suppress(Stopped):
            return (await hearing).allowed
        return False

    async def judge_call_request(self, request: Request, assembly: Assembly, caller: str) -> Verdict:
        await self._desk.checkpoint()
        verdict = self._judge(request, assembly, caller)
        if verdict.allowed and verdict.controller == caller:  # the gate has approved and traced it
            self._remember(verdict, RequestValues(request, self._desk.redactor))
            return verdict
        return await self._settle(verdict, request, assembly, background=False)

    async def confirm(self, message: str) -> bool:
        """A page's confirm() goes to the person."""
        text = _("The page asks: {message}").format(message=self._desk.redactor.text(message)[:1000])
        system = (await self._on_screen()).system
        if (await self._desk.ask(Question("approval", text, system, "confirm", {"message": message}))).approved:
            return True
        self._tell(f"{text} {NOT_APPROVED}", matters=True)
        return False

    async def refusals(self, *, writes_only: bool = False) -> list[str]:
        """Waits for the open questions, then gives one line for each refusal since the last call.

        `writes_only` leaves out what no system claims, such as a page's analytics.
        """
        while self._hearings:
            await asyncio.wait(self._hearings)
        lines = [line for line, matters in self._refusals.items() if matters or not writes_only]
        self._refusals, self._declined = {}, set()
        return lines

    async def _hear(self, request: Request, caller: str | None, background: bool) -> Verdict:
        on_screen, values = await self._on_screen(), RequestValues(request, self._desk.redactor)
        verdict = self._judge(request, on_screen, caller)
        if not verdict.denied:
            await self._desk.checkpoint()
            verdict = self._judge(request, on_screen, caller)
        if caller and verdict.allowed and verdict.controller == caller:
            if not (verdict.writes and values.identity in self._covered):
                self._covered.add(values.identity)
                self._remember(verdict, values)
                return verdict
            verdict = self._desk.as_repeat(verdict, on_screen.controllers[caller].approver_role)
        if verdict.decision == "ask" and values.identity in self._declined:
            verdict = verdict._replace(decision="deny", reason=NOT_APPROVED)
        settled = await self._settle(verdict, request, on_screen, background)
        if settled.reason is NOT_APPROVED:
            self._declined.add(values.identity)
        if settled.denied and (settled.controller or not background):
            line = _("Refused {request}: {reason}").format(request=values.target, reason=settled.reason)
            is_page = request.headers.get("accept", "").startswith("text/html")
            self._tell(line, matters=is_page or settled.system is not None)
        return settled

    def _judge(self, request: Request, on_screen: Assembly, caller: str | None) -> Verdict:
        address = urls.parse(request.url)
        if address and address.origin in self._own:
            return _OWN_ADDRESS
        stopped, placed = self._desk.halts.controllers, self._placed(request.url)
        return self._desk.restrict(self._guard.judge(request, on_screen, caller, stopped=stopped, placed=placed))

    async def _settle(self, first: Verdict, request: Request, on_screen: Assembly, background: bool) -> Verdict:
        desk, values = self._desk, RequestValues(request, self._desk.redactor)
        write = values.identity if first.writes else None
        if background and (first.decision == "ask" or (first.allowed and write in desk.memory.writes)):
            verdict = first._replace(decision="deny", reason=_UNASKED)
        else:
            verdict = await desk.approve(first, values.target, values.shown, write)
        if (address := values.address) and (first.unclaimed or first.denied) and first is not _OWN_ADDRESS:
            shape = request.method, address.origin, address.path, values.fields
            await desk.notice(Traffic(*shape, first.system, on_screen.system, verdict.denied))
        if verdict.denied:
            noise = background and verdict.controller is None
            reason = str(verdict.reason)
            await desk.deny(Denial("request", values.target, reason, verdict.system, verdict.controller, noise))
        elif verdict.writes or verdict.controller:
            sent = {"method": request.method, "url": request.url, "fields": values.shown}
            step = Step("request", verdict.system, request.url, verdict.controller or "", input=sent)
            step = replace(step, verdict=first.decision, writes=verdict.writes)
            if verdict.writes:
                await desk.record(replace(step, kind="intent", action=verdict.controller or values.target))
            await desk.record(step)
        return verdict

    def _remember(self, verdict: Verdict, values: RequestValues) -> None:
        """So that what a controller has written is not written again by hand, unasked."""
        if verdict.writes:
            self._desk.memory.writes.append(values.identity)

    def _tell(self, line: str, *, matters: bool) -> None:
        if sum(each == matters for each in self._refusals.values()) < _MOST_LINES:
            self._refusals[self._desk.redactor.text(line)] = matters
