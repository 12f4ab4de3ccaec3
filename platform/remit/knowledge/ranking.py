"""Scores the candidates that the engines propose. It is done here, so that every engine gives the same scores."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from remit.knowledge.ports import Models, Passage, Vectors
from remit.knowledge.terms import is_id, terms

CANDIDATES = 40  # from each of keywords and vectors, in each collection
RERANKED = 12  # twenty gain 0.003 nDCG at most, and take half as long again
_MAX_TERMS = 64
_K1, _B = 1.2, 0.75
_RERANK_WEIGHT = 0.15
_ID_WEIGHT = 2
_MAX_ID_HOLDERS = 10
_MIN_SPREAD = 0.1


class Query(NamedTuple):
    text: str
    terms: list[str]
    vector: Vectors

    @classmethod
    def of(cls, text: str, models: Models) -> "Query":
        return cls(text, list(dict.fromkeys(terms(text)))[:_MAX_TERMS], models.embed([text])[0])


class Candidate(NamedTuple):
    passage: Passage
    searchable: str
    vector: Vectors

    def scored(self, **scores: Any) -> "Candidate":
        return self._replace(passage=replace(self.passage, **scores))


def term_weights(query: Query, frequencies: Mapping[str, int], size: int) -> dict[str, float]:
    """How telling each term is, given how many of the `size` passages searched hold it."""
    return {term: _idf(frequencies.get(term, 0), size) for term in query.terms}


def fuse(query: Query, candidates: Sequence[Candidate], weights: Mapping[str, float]) -> list[Candidate]:
    """Best first. Keywords and vectors each give up to 1, and holding the query's ids gives as much as both."""
    if not candidates:
        return []
    counts = [_counted(candidate.searchable) for candidate in candidates]
    keyword = _bm25(weights, counts)
    cosine = np.array([candidate.vector for candidate in candidates]) @ query.vector
    # The divisors have floors, so that the best of several poor matches, or of near equals, does not get full marks.
    by_keyword = keyword / max(keyword.max(), sum(weights.values()) / 2, 1e-9)
    by_vector = (cosine - cosine.min()) / max(np.ptp(cosine), _MIN_SPREAD)
    scores = by_keyword + by_vector + _ID_WEIGHT * _ids_held(weights, counts)
    rows = zip(candidates, scores.tolist(), keyword.tolist(), cosine.tolist(), strict=True)
    return _best_first([each.scored(score=score, keyword_score=k, vector_score=v) for each, score, k, v in rows])


def rerank(query: Query, fused: Sequence[Candidate], models: Models) -> list[Candidate]:
    """The reranker's score is added to the others, which does better than letting it decide alone."""
    head = fused[:RERANKED]
    if not models.reranker or not head:
        return list(fused)
    odds = models.rerank(query.text, [candidate.searchable for candidate in head])
    reranked = [
        each.scored(score=each.passage.score + _RERANK_WEIGHT * (score - min(odds)), rerank_score=score)
        for each, score in zip(head, odds, strict=True)
    ]
    return [*_best_first(reranked), *fused[RERANKED:]]


def _ids_held(weights: Mapping[str, float], counts: Sequence[Counter[str]]) -> Vectors:
    """The share of the query's ids that each holds. One that many hold singles nothing out."""
    ids = [term for term in weights if is_id(term) and 0 < sum(term in count for count in counts) <= _MAX_ID_HOLDERS]
    return np.array([sum(term in count for term in ids) / max(len(ids), 1) for count in counts])


def _best_first(candidates: list[Candidate]) -> list[Candidate]:
    return sorted(candidates, key=lambda each: (-each.passage.score, each.passage.collection, each.passage.document))


@lru_cache(2_000)
def _counted(text: str) -> Counter[str]:
    return Counter(terms(text))


def _idf(holding: int, size: int) -> float:
    return math.log(1 + (max(size - holding, 0) + 0.5) / (holding + 0.5))


def _bm25(weights: Mapping[str, float], counts: Sequence[Counter[str]]) -> Vectors:
    occurrences = np.array([[count.get(term, 0) for term in weights] for count in counts])
    lengths = np.array([[count.total()] for count in counts])
    saturation = _K1 * (1 - _B + _B * lengths / max(lengths.mean(), 1))
    return np.asarray(occurrences * (_K1 + 1) / (occurrences + saturation) @ np.array(list(weights.values())))
