"""Which systems a request names, or sounds like."""

import re
from collections.abc import Sequence
from weakref import WeakKeyDictionary

from remit.capabilities.glossary import gloss
from remit.capabilities.intents.ranking import texts_of
from remit.capabilities.terms import TermIndex
from remit.policy.compiled import Policy
from remit.policy.schema import System

MOST_COMPARED = 6
_BEFORE = re.compile(r"(?:[在去到用]|打开|进入|\b(?:in|on|open|using|(?:go|switch|back) to) (?:the )?)\s*$")

_indexes: WeakKeyDictionary[Policy, TermIndex] = WeakKeyDictionary()


def names_of(key: str, system: System | None) -> list[str]:
    return [name for name in (key, *((system.display_name, *system.aliases) if system else ())) if name]


def mentioned(policy: Policy, keys: Sequence[str], request: str) -> list[str]:
    return [key for key in keys if _places(policy, key, request.lower())]


def addressed(policy: Policy, keys: Sequence[str], request: str) -> str | None:
    """The first system that the request says to work in, as "在 ERP 里" or "in the CRM" does."""
    text = request.lower()
    found = [(at, key) for key in keys for at in _places(policy, key, text) if _BEFORE.search(text[:at][-20:])]
    return min(found)[1] if found else None


def likeliest(policy: Policy, keys: Sequence[str], request: str) -> list[str]:
    """A few by wording alone, so that one request never embeds the controllers of hundreds of systems."""
    if len(keys) <= MOST_COMPARED:
        return list(keys)
    if policy not in _indexes:
        _indexes[policy] = TermIndex([_all_wording(policy, system) for system in policy.systems.values()])
    likeness = dict(zip(policy.systems, _indexes[policy].similarities(f"{request}\n{gloss(request)}"), strict=True))
    return sorted(keys, key=lambda key: -likeness[key])[:MOST_COMPARED]


def _all_wording(policy: Policy, system: System) -> str:
    texts = [text for key in system.controllers for text in texts_of(key, policy.controllers[key])]
    return "\n".join([system.description, *texts])


def _places(policy: Policy, key: str, text: str) -> list[int]:
    return [
        match.start()
        for name in names_of(key, policy.systems[key])
        if name.lower() in text
        for match in re.finditer(rf"(?<![a-z0-9_-]){re.escape(name.lower())}(?![a-z0-9_-])", text)
    ]
