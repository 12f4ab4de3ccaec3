"""The small protocol between the session loop and its two deciders."""

from collections.abc import Mapping, Set
from typing import TYPE_CHECKING, Any, Protocol

from remit.agent.ports import Answer, Memory, Step
from remit.capabilities.outcome import Outcome
from remit.knowledge.ports import Passage
from remit.policy.assembly import Assembly
from remit.policy.compiled import Policy
from remit.policy.schema import Offer

if TYPE_CHECKING:
    from remit.agent.browser import Browser


class Turn(Protocol):
    """One request, as a decider sees it. Any method may raise Stopped or Failed, which must reach the session."""

    @property
    def task(self) -> str: ...

    @property
    def policy(self) -> Policy: ...

    @property
    def memory(self) -> Memory: ...

    @property
    def early_replies(self) -> list[dict[str, Any]]:
        """Actions that a model gave when it was asked for arguments. They stand as its next reply."""

    async def browser(self) -> "Browser":
        """The session's guarded Chromium, started on first use, on the current page."""

    async def open(self, url: str) -> None:
        """Puts a page on screen, without starting a browser for it. Raises Failure."""

    async def picture(self) -> bytes | None:
        """A JPEG of the page, unless it shows a secret or screenshots are off."""

    async def look(self) -> Assembly:
        """Routes the page as it is now. Signs in if need be, asks about an unplaced page, traces a switch."""

    async def passages(self, assembly: Assembly, query: str) -> list[Passage]: ...

    async def menu(self, assembly: Assembly, query: str) -> Mapping[str, Offer]:
        """The few runnable controllers and workflows that suit this query, with their dependencies."""

    async def begin_step(self) -> None:
        """Counts a step against the budget, and honours pause, stop and the kill switches."""

    async def call(
        self, key: str, arguments: dict[str, Any], *, decided_on: Assembly, confirm: bool = False
    ) -> Outcome:
        """Gates, executes and traces. A key that was not offered comes here too, to be refused and counted.

        With `confirm`, the person approves any write first, as they must when a guess chose it.
        """

    def groups(self, assembly: Assembly) -> frozenset[str]:
        """The groups of browser_core's actions that this assembly holds. With none, no model may see the page."""

    async def may_operate(
        self, action: str, arguments: dict[str, Any], *, groups: Set[str], decided_on: Assembly
    ) -> str | None:
        """The gate for one of browser_core's actions, which needs these groups: why not, or None to go ahead."""

    async def refusals(self) -> list[str]:
        """Waits for the guard's open questions, then gives one line for each refusal since the last call."""

    async def ask(self, question: str) -> str: ...

    async def record(self, step: Step) -> None:
        """Hides secrets, adds the system, URL and screenshot, counts tokens against the budget, and stores it."""

    async def secret(self, name: str) -> str: ...

    def redact(self, text: str) -> str:
        """Hides every secret that this session knows. Everything sent to a model passes through it."""


class Decider(Protocol):
    async def decide(self, turn: Turn) -> Answer | None:
        """The answer, or None to hand the request to the next decider."""
