"""How well requests are matched to controllers: `python -m benchmarks.intents`.

Reads each set under $REMIT_TEST_DATA/tools, and the small model-labelled one in benchmarks/data/office, whose
off-topic requests are hard ones: questions for the manual, and actions that no controller offers.
In benchmarks/data/other-language, also model-labelled, no request is in the language of its controller.
In benchmarks/data/records, also model-labelled, controllers have parameters, and most requests name a record.
Tune with `python -m benchmarks.intents tuning`, which shows nothing of the held-out parts.
Only the first row of each part pays for embedding its requests; the others time the classifier alone.
"""

import json
import os
import statistics
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from remit.capabilities.intents import Intents
from remit.capabilities.intents.pleasantries import is_pleasantry
from remit.policy.compiled import Policy
from remit.policy.validation import validate

OFFICE = Path(__file__).parent / "data" / "office"
OTHER_LANGUAGE = OFFICE.with_name("other-language")
RECORDS = OFFICE.with_name("records")
PARTS = ("tuning", "held-out")
EXAMPLES = {None: "all examples", 2: "two examples", 0: "no examples"}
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


def queries_of(folder, part=None):
    """Every second system is held out, by name, and so is every second line that belongs to no system."""
    queries = read(folder / "queries.jsonl")
    systems = sorted({query["system"] for query in queries} - {None})
    places = (systems.index(query["system"]) if query["system"] else line for line, query in enumerate(queries))
    return [query for query, place in zip(queries, places, strict=True) if part in (None, PARTS[place % 2])]


def policy_of(tools, examples):
    controllers = {
        tool["name"]: {
            "description": tool["description"] or "",
            "examples": tool["examples"][:examples],
            "allowed_business_systems": [tool["system"]],
            "side_effects": tool.get("side_effects", "read_only"),
            "http": {"path": "/"},
        }
        | ({"parameters": tool["parameters"]} if tool.get("parameters") else {})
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


def measure(encoder, folder, examples=None, part=None, one_system=False):
    tools, queries = read(folder / "tools.jsonl"), queries_of(folder, part)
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


def measure_turns(encoder, folder, examples=None, part=None):
    """Shares of requests: made in the next system and led home; made at home and led away; off-topic and led away."""
    policy, intents = policy_of(read(folder / "tools.jsonl"), examples), Intents(encoder)
    systems = list(policy.systems)
    home, away, off_topic = [], [], []

    def turn(system, query):
        return intents.choose_system(policy, policy.assembly_of(system, ROLES), query["text"])

    for query in queries_of(folder, part):
        own = query["system"] or systems[0]
        if query["expected"]:
            home.append(turn(systems[systems.index(own) - 1], query) == own)
        (away if query["expected"] else off_topic).append(turn(own, query) is not None)
    return tuple(map(statistics.mean, (home, away, off_topic)))


def measure_pleasantries(folder, part):
    """Shares that are taken for a pleasantry: of the off-topic requests, and of the real ones."""
    queries = queries_of(folder, part)
    return [
        statistics.mean(is_pleasantry(query["text"]) for query in queries if bool(query["expected"]) == real)
        for real in (False, True)
    ]


def show(folder, part, setting, figures):
    shown = figures if isinstance(figures, Result) else "".join(f"{share:10.1%}" for share in figures)
    print(f"{folder.name:16}{part or 'whole':10}{setting:14}{shown}")


def report(encoder, parts):
    outside = os.environ.get("REMIT_TEST_DATA")
    public = sorted(Path(outside, "tools").glob("*/")) if outside else []
    split = [(folder, part) for folder in [*public, RECORDS] for part in parts]
    print(f"{encoder.name}\n{'':40}     first     top 5    direct  …rightly off-topic   a request")
    for folder, part in [*split, (OFFICE, None)]:
        for examples, setting in EXAMPLES.items():
            show(folder, part, setting, measure(encoder, folder, examples, part))
        if folder in public:
            show(folder, part, "as one system", measure(encoder, folder, part=part, one_system=True))
    show(OTHER_LANGUAGE, None, EXAMPLES[0], measure(encoder, OTHER_LANGUAGE))
    for folder in (folder for folder in public if folder.name in TARGETS and parts == PARTS):
        result = measure(encoder, folder)
        show(folder, None, EXAMPLES[None], result)
        assert result.first >= TARGETS[folder.name]
        assert result.top_five >= 0.99
        assert result.off_topic <= 0.05
    print(f"\n{'Turning to another system':40}  led home  led away off-topic")
    for folder, part in [*split, (OFFICE, None)]:
        for examples in (None, 2):
            show(folder, part, EXAMPLES[examples], measure_turns(encoder, folder, examples, part))
    print(f"\n{'Taken for a pleasantry':40} off-topic      real")
    for folder, part in split:
        show(folder, part, "", measure_pleasantries(folder, part))


if __name__ == "__main__":
    from remit_site.boot import start_django

    start_django()
    from apps.knowledge.search import encoder

    report(encoder(), PARTS[:1] if sys.argv[1:] == ["tuning"] else PARTS)
