"""How well requests are matched to controllers: `python -m benchmarks.intents`.

Reads each set under $REMIT_TEST_DATA/tools, and the small model-labelled one in benchmarks/data/office, whose
off-topic requests are hard ones: questions for the manual, and actions that no controller offers.
In benchmarks/data/other-language, also model-labelled, no request is in the language of its controller.
Only a set's first row pays for embedding its requests; the others time the classifier alone.
"""

import json
import os
import statistics
import time
from dataclasses import dataclass
from pathlib import Path

from remit.capabilities.intents import Intents
from remit.policy.compiled import Policy
from remit.policy.validation import validate

OFFICE = Path(__file__).parent / "data" / "office"
OTHER_LANGUAGE = OFFICE.with_name("other-language")
TARGETS = {"clinc150": 0.91, "crosswoz-zh": 0.95}
ROLES = frozenset(["staff"])


@dataclass
class Result:
    first: float
    top_five: float
    direct: float  # real requests that are run directly
    direct_right: float  # of those, by the right controller
    off_topic: float  # off-topic requests that are run directly; one with no system is tried in every system
    milliseconds: list[float]

    def __str__(self):
        shares = (self.first, self.top_five, self.direct, self.direct_right, self.off_topic)
        low, median, high = statistics.quantiles(self.milliseconds, n=4)
        return "".join(f"{share:10.1%}" for share in shares) + f"   {median:.1f} ms ({low:.1f} to {high:.1f})"


def read(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def policy_of(tools, examples):
    controllers = {
        tool["name"]: {
            "description": tool["description"] or "",
            "examples": tool["examples"][:examples],
            "allowed_business_systems": [tool["system"]],
            "side_effects": tool.get("side_effects", "read_only"),
            "http": {"path": "/"},
        }
        for tool in tools
    }
    systems = {
        system: {
            "roles": list(ROLES),
            "url_rules": [{"url": f"https://system{number}.test"}],
            "controllers": [tool["name"] for tool in tools if tool["system"] == system],
        }
        for number, system in enumerate(sorted({tool["system"] for tool in tools}))
    }
    return Policy(validate({"business_systems": systems, "controllers": controllers}))


def measure(encoder, folder, examples=None, one_system=False):
    tools, queries = read(folder / "tools.jsonl"), read(folder / "queries.jsonl")
    if one_system:
        tools, queries = ([row | {"system": "all"} for row in rows] for rows in (tools, queries))
    policy, intents = policy_of(tools, examples), Intents(encoder)
    real, off_topic, milliseconds = [], [], []
    for query in queries:
        for system in [query["system"]] if query["system"] else policy.systems:
            began = time.perf_counter()
            plan = intents.plan(policy.assembly_of(system, ROLES), query["text"], policy)
            if query["expected"]:
                milliseconds.append((time.perf_counter() - began) * 1000)
            (real if query["expected"] else off_topic).append((plan, query["expected"]))
    return Result(
        statistics.mean(plan.candidates[0].key == expected for plan, expected in real),
        statistics.mean(expected in dict(plan.candidates[:5]) for plan, expected in real),
        statistics.mean(plan.direct is not None for plan, _ in real),
        statistics.mean(plan.direct == expected for plan, expected in real if plan.direct),
        statistics.mean(plan.direct is not None for plan, _ in off_topic),
        milliseconds,
    )


def measure_turns(encoder, folder, examples=None):
    """Shares of requests: made in the next system and led home; made at home and led away; off-topic and led away."""
    policy, intents = policy_of(read(folder / "tools.jsonl"), examples), Intents(encoder)
    systems = list(policy.systems)
    home, away, off_topic = [], [], []

    def turn(system, query):
        return intents.choose_system(policy, policy.assembly_of(system, ROLES), query["text"])

    for query in read(folder / "queries.jsonl"):
        own = query["system"] or systems[0]
        if query["expected"]:
            home.append(turn(systems[systems.index(own) - 1], query) == own)
        (away if query["expected"] else off_topic).append(turn(own, query) is not None)
    return tuple(map(statistics.mean, (home, away, off_topic)))


def report(encoder):
    outside = os.environ.get("REMIT_TEST_DATA")
    folders = sorted(Path(outside, "tools").glob("*/")) if outside else []
    print(f"{encoder.name}\n{'':36}     first     top 5    direct  …rightly off-topic   a request")
    for folder in [*folders, OFFICE]:
        result = measure(encoder, folder)
        print(f"{folder.name + ', all examples':36}{result}")
        print(f"{folder.name + ', two examples':36}{measure(encoder, folder, 2)}")
        print(f"{folder.name + ', no examples':36}{measure(encoder, folder, 0)}")
        if folder != OFFICE:
            print(f"{folder.name + ', as one system':36}{measure(encoder, folder, one_system=True)}")
        if folder.name in TARGETS:
            assert result.first >= TARGETS[folder.name]
            assert result.top_five >= 0.99
            assert result.off_topic <= 0.05
    print(f"{OTHER_LANGUAGE.name + ', no examples':36}{measure(encoder, OTHER_LANGUAGE)}")
    print(f"\n{'Turning to another system':36}  led home  led away off-topic")
    for folder in [*folders, OFFICE]:
        print(f"{folder.name + ', two examples':36}" + "".join(f"{x:10.1%}" for x in measure_turns(encoder, folder, 2)))


if __name__ == "__main__":
    from remit_site.boot import start_django

    start_django()
    from apps.knowledge.search import encoder

    report(encoder())
