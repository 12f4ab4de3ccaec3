"""Puts one decision to the configured model twice: as Remit narrows it, and flat. Neither answer is acted on."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from asgiref.sync import sync_to_async
from django.utils.translation import gettext as _

from apps.evals.host import EvalHost
from apps.runs.engine import intents
from remit.agent.ports import Failed, Step
from remit.knowledge.ports import Passage, Retriever
from remit.policy.assembly import Assembly
from remit.policy.compiled import Policy
from remit.policy.schema import Model, Offer
from remit.scoring import flat
from remit.scoring.observation import TOP_PASSAGES, Observation, Source


async def beside_flat(
    seen: Observation, request: str, assembly: Assembly, policy: Policy, retriever: Retriever, host: EvalHost
) -> Observation:
    """With a model, the decision time and tokens become those of the narrowed question, so that like meets like."""
    everything, search = flat.assembly(policy), sync_to_async(retriever.search)
    pooled = await search(everything.collections, request, TOP_PASSAGES)
    seen = seen.model_copy(update={"flat_passages": [Source(p.collection, p.document) for p in pooled]})
    model = policy.model_for(assembly.system)
    if model is None or assembly.refusal:
        return seen
    own, wide = _Asking(host), _Asking(host)
    menu = await sync_to_async(intents().menu)(assembly, request)
    questions = [
        (own, menu, await search(assembly.collections, request, TOP_PASSAGES)),
        (wide, {**everything.controllers, **everything.workflows}, pooled),
    ]
    try:
        for asking, offers, passages in random.sample(questions, 2):  # neither always meets a cold server
            await asking.ask(model, request, offers, passages)
    except Failed:  # a flat menu may not even fit the model, and the case's own result stands without it
        return seen
    figures = {"decision_ms": own.ms, "prompt_tokens": own.tokens, "flat_choice": wide.choice}
    return seen.model_copy(update={**figures, "flat_decision_ms": wide.ms, "flat_prompt_tokens": wide.tokens})


@dataclass
class _Asking:
    """One question to the model, with what it cost."""

    host: EvalHost
    ms: float = 0
    tokens: int = 0
    choice: list[str] | None = None

    async def ask(self, model: Model, request: str, offers: Mapping[str, Offer], passages: Sequence[Passage]) -> None:
        from remit.agent.models import BadReply, ask_model

        system, user, schema = flat.question(request, offers, passages)
        try:
            answer = await ask_model(self, model, system=system, user=user, schema=schema, tries=1)
        except BadReply:
            answer = {"tool": flat.NOTHING}
        self.choice = [] if answer["tool"] == flat.NOTHING else [answer["tool"]]

    async def record(self, step: Step) -> None:
        self.ms, self.tokens = step.milliseconds, step.prompt_tokens

    async def secret(self, name: str) -> str:
        if (value := await self.host.secret(name)) is None:
            raise Failed(_('There is no secret called "{name}".').format(name=name))
        return value

    def redact(self, text: str) -> str:
        return text  # the question holds only the case, the configuration and documents
