"""Decides whether anything that was found bears on the query at all."""

from collections.abc import Mapping, Sequence

from remit.knowledge.ports import Models
from remit.knowledge.ranking import Candidate, Query


def any_relevant(query: Query, best: Sequence[Candidate], weights: Mapping[str, float], models: Models) -> bool:
    return any(each.passage.keyword_score or (each.passage.vector_score or 0) > 0.3 for each in best)
