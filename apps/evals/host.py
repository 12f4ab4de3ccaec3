"""Stands in for the person and the database while a case runs in a real session."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from asgiref.sync import sync_to_async

from apps.accounts import vault
from remit.agent.ports import Denial, Halts, Login, Question, Reply, Step, Traffic


@dataclass
class EvalHost:
    """Implements `remit.agent.ports.Host`. The trace stays in memory, so evals never count as people's sessions."""

    logins: dict[str, Login]
    check: Callable[[], Halts]  # raises Stopped once the run is cancelled
    approves: bool
    system: str | None = None  # what the person would answer, if asked which system this is
    steps: list[Step] = field(default_factory=list)
    denials: list[Denial] = field(default_factory=list)
    halts: Halts = field(default_factory=Halts)
    lacking_login: str = ""

    async def ask(self, question: Question) -> Reply:
        if question.kind == "login":
            self.lacking_login = question.system or ""
        if question.kind == "system" and self.system in question.options:
            return Reply(text=self.system or "")
        return Reply(approved=self.approves and question.kind == "approval")

    async def checkpoint(self) -> Halts:
        self.halts = await sync_to_async(self.check)()
        return self.halts

    async def record(self, step: Step) -> None:
        self.steps.append(step)

    async def deny(self, denial: Denial) -> None:
        self.denials.append(denial)

    async def notice(self, traffic: Traffic) -> None:
        """An eval's traffic is not people's, so it suggests no rule."""

    async def login(self, system: str) -> Login | None:
        return self.logins.get(system)

    async def save_state(self, system: str, state: dict[str, Any]) -> None:
        self.logins[system] = replace(self.logins.get(system, Login()), state=state)

    async def secret(self, name: str) -> str | None:
        return await sync_to_async(vault.read_secret)(name)
