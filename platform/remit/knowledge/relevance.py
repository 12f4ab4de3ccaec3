"""Decides whether anything that was found bears on the query at all.

Wrongly saying no loses an answer, while wrongly saying yes only wastes tokens. So the question is asked once for the
whole search, never passage by passage, and the floor is low.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from remit.knowledge.ports import Models
from remit.knowledge.ranking import Candidate, Query
from remit.knowledge.terms import is_id, terms

_FLOOR = 0.09
_KEYWORD_WEIGHT = 0.4
_RERANK_WEIGHT = 0.035
_WITHOUT_RERANKER = -3.7  # the log-odds that are assumed
_LOOKED_AT = 10
# Each embedding model has its own idea of "unrelated": 0.5 for one, 0.1 for another. These measure it.
_UNRELATED = (
    "The tide went out slowly, and left pools between the rocks.",
    "A violin has four strings, which are tuned in fifths.",
    "The old bridge was rebuilt in stone after the flood.",
    "Moss grows best on the shaded side of a wall.",
    "She folded the letter and put it back in the drawer.",
    "The comet will not be seen again for seventy years.",
    "潮水慢慢退去，礁石之间留下了一个个水洼。",
    "小提琴有四根弦，按五度定音。",
    "洪水过后，那座老桥改用石头重建。",
    "苔藓在背阴的墙面上长得最好。",
    "她把信折好，放回了抽屉里。",
    "这颗彗星要再过七十年才能看到。",
)


def any_relevant(query: Query, best: Sequence[Candidate], weights: Mapping[str, float], models: Models) -> bool:
    head = best[:_LOOKED_AT]
    return bool(head) and (_holds_literally(head, query) or _evidence(query, head, weights, models) >= _FLOOR)


def _holds_literally(head: Sequence[Candidate], query: Query) -> bool:
    """Neither model can judge a bare name or number, but a passage that holds it is what was asked for."""
    ids = set(filter(is_id, query.terms))
    held = (set(terms(candidate.searchable)) for candidate in head)
    return bool(query.terms) and any(found.issuperset(query.terms) or found & ids for found in held)


def _evidence(query: Query, head: Sequence[Candidate], weights: Mapping[str, float], models: Models) -> float:
    passages = [candidate.passage for candidate in head]
    unrelated = float(np.mean(models.embed(_UNRELATED) @ query.vector))
    by_vector = (max(passage.vector_score or 0 for passage in passages) - unrelated) / (1 - unrelated)
    by_keyword = min(max(passage.keyword_score or 0 for passage in passages) / (sum(weights.values()) or 1), 1)
    odds = max((p.rerank_score for p in passages if p.rerank_score is not None), default=_WITHOUT_RERANKER)
    return by_vector + _KEYWORD_WEIGHT * by_keyword + _RERANK_WEIGHT * odds
