"""The decider that needs no model: it runs the controller or workflow that a request clearly matches."""

import asyncio
import time
from dataclasses import replace
from typing import Any

from remit.agent import citing, filling
from remit.agent.deciding import Turn
from remit.agent.ports import Answer, Step
from remit.capabilities.arguments import extract
from remit.capabilities.contract import context_sources
from remit.capabilities.intents import Intents, Plan, offers_of, wording
from remit.capabilities.outcome import ErrorCode, Outcome
from remit.capabilities.presenting import present
from remit.language import gettext as _
from remit.policy.assembly import Assembly
from remit.policy.schema import Offer

_SHOWN_CANDIDATES = 5
_FOLLOW_UPS = 5  # how far back "and Birch?" looks for the request that it varies


class Planner:
    def __init__(self, intents: Intents) -> None:
        self._intents = intents

    async def decide(self, turn: Turn) -> Answer | None:
        await turn.begin_step()
        assembly = await turn.look()
        has_model = turn.policy.model_for(assembly.system) is not None
        began = time.perf_counter()
        plan = await asyncio.to_thread(self._plan, turn, assembly)
        if has_model and wording.has_several_parts(turn.task):
            plan = Plan(candidates=plan.candidates)
        await turn.record(_decision(turn.task, plan, (time.perf_counter() - began) * 1000))
        if plan.direct:
            return await _run(turn, assembly, plan, has_model)
        if has_model:
            return None
        if plan.withheld:
            refusal = await turn.call(plan.withheld, {}, decided_on=assembly, confirm=True)
            return Answer(_("You may not do this here. {reason}").format(reason=refusal.message), succeeded=False)
        if plan.by_hand:
            text = _("You may do this yourself, in the page. For Remit to do it, a language model must be configured.")
            return Answer(text, succeeded=False)
        return await citing.answer(turn, assembly, plan)

    def _plan(self, turn: Turn, assembly: Assembly) -> Plan:
        plan = self._intents.plan(assembly, turn.task, turn.policy)
        if not (plan.direct or plan.withheld or plan.by_hand) and (change := wording.ellipsis(turn.task)):
            return self._varied(turn, assembly, change) or plan
        return plan

    def _varied(self, turn: Turn, assembly: Assembly, change: str) -> Plan | None:
        """The last whole request again, with a new value."""
        earlier = filling.earlier_requests(turn, assembly)[:_FOLLOW_UPS]
        last = self._intents.plan(assembly, next((r for r in earlier if not wording.ellipsis(r)), ""), turn.policy)
        new = extract(offers_of(assembly)[last.direct], change).arguments if last.direct else {}
        missing = [name for name in last.missing if name not in new]
        return replace(last, arguments=last.arguments | new, missing=missing) if new else None


def _decision(task: str, plan: Plan, milliseconds: float) -> Step:
    candidates = [{"controller": key, "confidence": value} for key, value in plan.candidates[:_SHOWN_CANDIDATES]]
    output = {"direct": plan.direct, "missing": plan.missing, "candidates": candidates}
    return Step("decide", action="planner", input={"request": task}, output=output, milliseconds=milliseconds)


async def _run(turn: Turn, assembly: Assembly, plan: Plan, has_model: bool) -> Answer | None:
    assert plan.direct is not None
    offer, writes_before = offers_of(assembly)[plan.direct], len(turn.memory.writes)
    arguments = await filling.complete(turn, assembly, offer, plan)
    if arguments is None:
        return None if has_model else Answer(_("Nothing was done, because a value is missing."), succeeded=False)
    outcome = await _gather_context(turn, assembly, offer, arguments)
    if outcome.ok:
        outcome = await turn.call(plan.direct, arguments, decided_on=assembly, confirm=True)
    wrote = len(turn.memory.writes) > writes_before
    if has_model and not wrote and outcome.error is ErrorCode.INVALID_PARAM:
        return None
    return _worded(offer, arguments, outcome, wrote)


async def _gather_context(turn: Turn, assembly: Assembly, offer: Offer, arguments: dict[str, Any]) -> Outcome:
    """Looks things up again each time, so that preconditions judge fresh facts."""
    for key, given in context_sources(assembly, offer, arguments).items():
        outcome = await turn.call(key, given, decided_on=assembly)
        if not outcome.ok:
            return outcome
    return Outcome()


def _worded(offer: Offer, arguments: dict[str, Any], outcome: Outcome, wrote: bool) -> Answer:
    if outcome.error is ErrorCode.NOT_FOUND:
        return Answer(f"{_('Nothing was found.')} {outcome.message}", succeeded=False)
    if outcome.error:
        return Answer(_("This could not be completed. {reason}").format(reason=outcome.message), succeeded=False)
    text, table = present(outcome.data, offer.answer, arguments)
    if wrote and not (offer.answer and text):
        text = f"{_('Done.')}\n{text}".strip()
    text = text or _("Nothing was found.")
    return Answer(text, table=table, observed=text[: citing.MAX_OBSERVED])
