"""Calls one controller as a session would, through the gate and the guard, with nobody to ask."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

from remit.agent.budget import Budget
from remit.agent.calls import Calls
from remit.agent.desk import Desk
from remit.agent.ports import Denial, Halts, Login, Memory, Options, Person, Question, Reply, Step, Traffic
from remit.agent.surface import Surface
from remit.capabilities.outcome import Outcome
from remit.capabilities.plugins import installed
from remit.policy.compiled import Policy
from remit.policy.schema import Config, Controller, System, UrlRule

_ROLE = "contract_test"


@dataclass
class Unattended:
    """A host that approves everything and stores nothing."""

    account: Login | None = field(default_factory=lambda: Login("stand-in-user", "stand-in-password"))
    read_secret: Callable[[str], str | None] = lambda name: "stand-in-secret"

    async def ask(self, question: Question) -> Reply:
        return Reply(approved=question.kind == "approval")

    async def checkpoint(self) -> Halts:
        return Halts()

    async def record(self, step: Step) -> None: ...

    async def deny(self, denial: Denial) -> None: ...

    async def notice(self, traffic: Traffic) -> None: ...

    async def login(self, system: str) -> Login | None:
        return self.account

    async def save_state(self, system: str, state: dict[str, Any]) -> None: ...

    async def secret(self, name: str) -> str | None:
        return self.read_secret(name)


@dataclass
class Bench:
    key: str
    memory: Memory
    surface: Surface
    calls: Calls

    async def call(self, arguments: dict[str, Any]) -> Outcome:
        return await self.calls.call(self.key, arguments, await self.surface.look(), confirm=False)


def moved(system: System, url: str) -> System:
    """The system with a stand-in's address, where nobody needs to sign in."""
    home = url + urlsplit(system.home).path
    return System(url_rules=[UrlRule(url=url)], base_url=home, reads=system.reads, other_writes=system.other_writes)


@asynccontextmanager
async def open_bench(
    key: str, controller: Controller, name: str, system: System, host: Unattended, options: Options
) -> AsyncIterator[Bench]:
    """Who may hold the controller is not under test, so the bench's person does."""
    free = controller.model_copy(update={"allowed_roles": None, "depends_on": [], "required_kb": None})
    alone = system.model_copy(update={"roles": [_ROLE], "controllers": [key], "url_rules": _plain_rules(system)})
    policy = Policy(Config(business_systems={name: alone}, controllers={key: free}), installed)
    context = dict.fromkeys(controller.required_context, "sample") | controller.sample.context
    roles = context.get("roles")
    person = Person(
        str(context.get("user_id", "sample")), frozenset([_ROLE, *map(str, roles if type(roles) is list else ())])
    )
    memory = Memory(url=system.home, context=context)
    desk = Desk(policy, person, options, memory, host, Budget(options.limits))
    surface = Surface(desk)
    try:
        yield Bench(key, memory, surface, Calls(desk, surface))
    finally:
        await surface.close()


def _plain_rules(system: System) -> list[UrlRule]:
    return [UrlRule(url=url) for url in dict.fromkeys([*(rule.url for rule in system.url_rules), system.home])]
