"""The loop: one Agent for each assembly in turn, until the model says that it is done."""

import asyncio
import re
from contextlib import AsyncExitStack, aclosing
from dataclasses import dataclass, replace

from remit.agent.deciding import Turn
from remit.agent.models import BadReply
from remit.agent.models.asking import connect, consult
from remit.agent.models.connection import Connection, Prompt
from remit.agent.navigator.hands import Hands
from remit.agent.navigator.internals import GovernedAgent, hurrying
from remit.agent.navigator.journal import Journal
from remit.agent.navigator.offering import Offering
from remit.agent.navigator.page import attached
from remit.agent.navigator.replies import Reply, read_reply
from remit.agent.navigator.results import Result, clip, failure
from remit.agent.navigator.trimming import PADDING
from remit.agent.ports import Answer, Failed, GaveUp
from remit.language import gettext as _
from remit.policy.assembly import Assembly

MOST_BAD_REPLIES = 3  # in a row
# Parts of browser-use's message that speak of its files, its step limit, and a PDF viewer that is switched off.
_UNUSED = re.compile(
    r"<agent_state>.*?</agent_state>\n|Step\d+ maximum:\d+\n|PDF viewer cannot be[^\n]*\n\n", re.DOTALL
)
_PAGE = re.compile(r"<browser_state>\n.*</browser_state>\n", re.DOTALL)


class Navigator:
    async def decide(self, turn: Turn) -> Answer:
        hurrying.set(True)
        journal, page = Journal(turn), None
        async with AsyncExitStack() as resources:
            while True:
                assembly = await turn.look()
                searching = asyncio.ensure_future(Offering.of(turn, assembly))  # while the page opens
                resources.callback(searching.cancel)
                if page is None and turn.groups(assembly):
                    page = await resources.enter_async_context(attached(turn))
                offering = await searching
                async with aclosing(await _model_for(turn, assembly)) as connection:
                    hands = Hands(turn, offering, page if offering.groups else None)
                    if answer := await Stint(turn, journal, hands, connection).work():
                        return answer


async def _model_for(turn: Turn, assembly: Assembly) -> Connection:
    spec = turn.policy.model_for(assembly.system)
    if spec is None:
        raise Failed(_("No language model is configured for {system}.").format(system=assembly.system or "default"))
    return await connect(turn, spec)


@dataclass
class Stint:
    """The work done in one assembly. Its Agent, history, menu and passages end with it; only the journal goes on."""

    turn: Turn
    journal: Journal
    hands: Hands
    connection: Connection
    _recalled: str = ""
    _bad_replies: int = 0
    _place: object = None

    @property
    def assembly(self) -> Assembly:
        return self.hands.offering.assembly

    async def work(self) -> Answer | None:
        """None when the assembly has changed."""
        page = self.hands.page
        self._recalled = self.journal.recall(self.assembly)
        agent = GovernedAgent(self.turn.task, page.attachment if page else None, self._think, self._act)
        while self.hands.answer is None and await self.turn.look() is self.assembly:
            await self.turn.begin_step()
            if page:
                await page.follow()
                self._place = await page.place()
            await agent.advance()
        self.journal.leave_page()
        if answer := self.hands.answer:
            if not self.hands.offering.passages:  # or the answer may quote them
                self.journal.lines.append(f"The answer was: {clip(answer.text, 2000)}")
            return replace(answer, observed=self.journal.observed())
        return None

    async def _think(self, state: str) -> Reply:
        page = self.hands.page
        if page and await page.place() != self._place and await self.turn.look() is not self.assembly:
            return Reply([])  # the page moved while it was read, and is not this assembly's to see
        prompt = await self._prompt(self.turn.redact(_UNUSED.sub("", state.replace(PADDING, ""))))
        try:
            early = self.turn.early_replies
            reply = read_reply(early.pop()) if early else await consult(self.turn, self.connection, prompt, read_reply)
        except BadReply as error:
            self._bad_replies += 1
            if self._bad_replies == MOST_BAD_REPLIES:
                message = _("The model {model} gave no usable answer. {fault}")
                raise GaveUp(message.format(model=self.connection.spec.model, fault=error)) from None
            return Reply([], fault=f"Your reply could not be used. {error}")
        self._bad_replies = 0
        return reply._replace(memory=self.journal.without_other_tools(reply.memory, self.assembly))

    async def _prompt(self, state: str) -> Prompt:
        page, offering = self.hands.page, self.hands.offering
        if page:
            offering.wanted |= {"tabs"} if len(page.tabs()) > 1 else set()
            self.journal.page = (
                state.rpartition("\nInteractive elements")[2].partition("\n")[2].partition("</browser_s")[0]
            )
        else:
            state = _PAGE.sub("", state)
        user = "\n".join(filter(None, [self._recalled, offering.knowledge(), state.strip()]))
        image = await self.turn.picture() if page and self.connection.spec.vision else None
        return Prompt(offering.instructions(), user, offering.schema(), "agent_output", True, image)

    async def _act(self, reply: Reply) -> list[Result]:
        if not reply.calls:
            return [failure(reply.fault)]
        results = [
            result._replace(text=self.journal.without_other_tools(result.text, self.assembly))
            if result.failed
            else result
            for result in await self.hands.carry_out(reply.calls)
        ]
        self.journal.note(reply.calls, results)
        return results
