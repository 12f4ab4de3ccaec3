"""Decision time on a real local model, with 100 controllers: `python -m benchmarks.decision_time`.

The flat baseline is the same session with all 100 on its menu, one line each. A decision is the time to rank the
controllers, build the menu and get the model's first reply. It needs the set-up in docs/models.md.
"""

import asyncio
import itertools
import json
import time

from benchmarks.rig import company
from benchmarks.rig.contenders import interleaved, report
from remit.agent.ports import Options, Person, Stopped
from remit.agent.session import Session
from remit.capabilities.intents import Intents, Plan, offers_of
from remit.policy.compiled import Policy
from remit.policy.validation import validate
from tests.fixtures import local_model
from tests.fixtures.sessions import MemoryHost, Shelf

REPLY_TOKENS = 40  # about one action. A small model would ramble on, and by a different amount each time


class Governed(Intents):
    """Leaves every request to the model. In use, the planner takes a clear one in milliseconds."""

    seconds = 0

    def plan(self, assembly, request, policy=None):
        return Plan()

    def menu(self, assembly, request):
        started = time.perf_counter()
        menu = super().menu(assembly, request)
        self.seconds = time.perf_counter() - started
        return menu


class Flat(Governed):
    def menu(self, assembly, request):
        return offers_of(assembly)


class FirstDecision(MemoryHost):
    async def record(self, step):
        if (step.kind, step.action) == ("decide", "local"):
            self.decision = step
            raise Stopped


async def decide(policy, intents, task, url):
    host = FirstDecision()
    async with Session(policy, Person("bench", frozenset(["staff"])), host, Shelf(), intents, Options()) as session:
        try:
            await session.run(task, url)
        except Stopped:
            assert host.decision.completion_tokens, host.decision.message
    return host.decision.milliseconds / 1000 + intents.seconds, host.decision.prompt_tokens


def measure(encoder, site, cached):
    """Each contender has a server of its own, so that neither empties the other's cache."""
    tokens = {}

    def contender(name, intents, spec):
        body = {"cache_prompt": cached, "max_completion_tokens": REPLY_TOKENS}
        config = company.configuration(site, spec | {"extra_body": body}, all_in_one=True)
        policy = Policy(validate(json.loads(config)))
        tasks = itertools.cycle(f"Count the {noun} records of Birch" for noun in company.NOUNS)

        def trial():
            seconds, tokens[name] = asyncio.run(decide(policy, intents, next(tasks), site.url))
            return seconds

        return trial

    with local_model.llama_server() as one, local_model.llama_server() as other:
        flat, remit = contender("flat", Flat(encoder), one), contender("remit", Governed(encoder), other)
        medians = report(
            f"A decision {'with' if cached else 'without'} the prompt cache", interleaved(flat=flat, remit=remit)
        )
    fall = 1 - medians["remit"] / medians["flat"]
    print(f"  prompt tokens: flat {tokens['flat']}, remit {tokens['remit']}. Time saved: {fall:.0%}")
    return fall


def main():
    if not local_model.is_available():
        print(f"Decision time: skipped. {local_model.HOW}")
        return
    from remit_site.boot import start_django

    start_django()
    from apps.knowledge.search import encoder

    with company.crm() as site:
        uncached, _cached = (measure(encoder(), site, cached) for cached in (False, True))
    assert uncached >= 0.6


if __name__ == "__main__":
    main()
