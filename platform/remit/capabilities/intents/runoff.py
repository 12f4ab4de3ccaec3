"""Decides between systems. Each one's classifier has seen only its own controllers, so their best meet here."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from remit.capabilities.intents.ranking import CLEAR, LIKELY, Candidate, Ranker, matched_pattern
from remit.capabilities.intents.values import is_spelled_out
from remit.knowledge.ports import Encoder
from remit.policy.schema import Offer

LEAD = 0.05  # the confidence by which the winner must be ahead, and which each chance adds to what it needs


class Finalist(NamedTuple):
    candidate: Candidate  # as it was ranked in its own system
    offer: Offer
    turns_to: str | None  # None if it is only a rival: no match in its system, or of the system on screen


def winner(finalists: Sequence[Finalist], request: str, encoder: Encoder, chances: int) -> str | None:
    """The system to turn to. `chances` counts the systems in which the request might match by coincidence."""
    offers = {each.candidate.key: each.offer for each in finalists}
    entries = Counter(each.candidate.key for each in finalists)  # one that two systems share points to neither
    homes = {key: system for (key, _confidence), _offer, system in finalists if system and entries[key] == 1}
    if not homes:
        return None
    margin = LEAD * chances
    clear = [each.candidate for each in finalists if each.candidate.confidence >= CLEAR]
    if len(clear) == 1 and clear[0].confidence >= CLEAR + margin:
        return homes.get(clear[0].key)
    (key, confidence), *rest = Ranker(offers, once=True).rank(request, encoder)
    if rest and confidence < rest[0].confidence + LEAD:
        return None
    least = (LIKELY if is_spelled_out(offers[key], request) else CLEAR) + margin
    return homes.get(key) if confidence >= least or matched_pattern(offers[key], request) else None
