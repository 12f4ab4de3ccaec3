"""The flat baseline: one pooled collection and every controller. It exists only here, and nothing runs on it."""

import json
import random
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from remit.knowledge.ports import Passage
from remit.policy.assembly import Assembly
from remit.policy.compiled import Policy
from remit.policy.schema import BROWSER_CORE, Offer

NOTHING = "none"


class Question(NamedTuple):
    system: str
    user: str
    schema: dict[str, Any]


@lru_cache(maxsize=2)
def assembly(policy: Policy) -> Assembly:
    config = policy.config
    return Assembly(None, frozenset(), policy.controllers, config.workflows, tuple(config.collections))


def question(request: str, offers: Mapping[str, Offer], passages: Sequence[Passage]) -> Question:
    """One decision, worded alike for a narrowed menu and the flat one.

    Small models favour the first entry, so the menu is shuffled: by the request, so that a run can be repeated.
    """
    keys = sorted(key for key in offers if key != BROWSER_CORE)
    random.Random(request).shuffle(keys)
    menu = [f"{k}: {offers[k].description} {json.dumps(offers[k].parameters, ensure_ascii=False)}" for k in keys]
    system = "\n".join([f'Choose the tool to call first for the request, or "{NOTHING}". The tools:', *menu])
    user = "\n".join([*(f"Passage: {passage.text}" for passage in passages), f"Request: {request}"])
    choice = {"type": "string", "enum": [*keys, NOTHING]}
    return Question(system, user, {"type": "object", "properties": {"tool": choice}, "required": ["tool"]})
