"""What all parts of one session share, and their only way to the host: nothing passes with a secret in it."""

import asyncio
from dataclasses import dataclass, field, replace
from typing import Any

from remit.agent.budget import Budget
from remit.agent.ports import Denial, Halts, Host, Memory, Options, Person, Question, Reply, Step, Stopped, Traffic
from remit.agent.redaction import Redactor
from remit.capabilities.outcome import ErrorCode, Failure
from remit.language import Reason
from remit.language import gettext as _
from remit.policy.compiled import Policy
from remit.policy.verdict import Verdict

NOT_APPROVED = Reason("It was not approved.")


@dataclass
class Desk:
    policy: Policy
    person: Person
    options: Options
    memory: Memory
    host: Host
    budget: Budget
    redactor: Redactor = field(default_factory=Redactor)
    halts: Halts = field(default_factory=Halts)
    _one_question: asyncio.Lock = field(default_factory=asyncio.Lock)

    async def checkpoint(self, working_in: str | None = None) -> None:
        with self.budget.waiting():
            self.halts = await self.host.checkpoint()
        if working_in in self.halts.systems:
            raise Stopped(_("An approver has stopped {key}.").format(key=working_in))

    def restrict(self, verdict: Verdict) -> Verdict:
        """Applies what the configuration does not know of: kill switches, and a session that may only read."""
        if verdict.denied:
            return verdict
        if verdict.system in self.halts.systems or verdict.controller in self.halts.controllers:
            key = verdict.system if verdict.system in self.halts.systems else verdict.controller
            return verdict._replace(decision="deny", reason=Reason("An approver has stopped {key}.", key=key))
        if verdict.writes and self.options.read_only:
            return verdict._replace(decision="deny", reason=Reason("This session may only read."))
        return verdict

    def as_repeat(self, verdict: Verdict, approver_role: str | None = None) -> Verdict:
        reason = Reason("This session has already made this same write.")
        return verdict._replace(decision="ask", reason=reason, approver_role=approver_role)

    async def approve(self, verdict: Verdict, action: str, values: dict[str, Any], write: str | None) -> Verdict:
        """Settles a verdict into allow or deny. `write` is the digest of a write, which is not repeated unasked."""
        verdict = self.restrict(verdict)
        if verdict.allowed and write in self.memory.writes:
            verdict = self.as_repeat(verdict)
        if verdict.decision == "ask":
            question = Question("approval", str(verdict.reason), verdict.system, action, values)
            if not (await self.ask(replace(question, approver_role=verdict.approver_role))).approved:
                return verdict._replace(decision="deny", reason=NOT_APPROVED)
            await self.checkpoint()
            verdict = self.restrict(verdict._replace(decision="allow"))
        if verdict.allowed and write:
            self.memory.writes.append(write)
        return verdict

    async def ask(self, question: Question) -> Reply:
        with self.budget.waiting():
            async with self._one_question:
                return await self.host.ask(replace(question, **self._hidden(question, "text", "action", "values")))

    async def record(self, step: Step) -> None:
        self.budget.spend_tokens(step.prompt_tokens + step.completion_tokens)
        await self.host.record(replace(step, **self._hidden(step, "url", "action", "input", "output", "message")))

    async def deny(self, denial: Denial) -> None:
        await self.host.deny(replace(denial, **self._hidden(denial, "target", "reason")))

    async def notice(self, traffic: Traffic) -> None:
        await self.host.notice(replace(traffic, **self._hidden(traffic, "origin", "path", "fields")))

    async def secret(self, name: str) -> str:
        value = await self.host.secret(name)
        if value is None:
            message = _('The secret "{name}" is not set. An editor can add it under Secrets.').format(name=name)
            raise Failure(ErrorCode.PERMISSION_DENIED, message)
        self.redactor.add(value)
        return value

    def name_of(self, system: str) -> str:
        return self.policy.systems[system].display_name or system

    def _hidden(self, value: object, *names: str) -> dict[str, Any]:
        return {name: self.redactor.data(getattr(value, name)) for name in names}
