"""Scores the candidates that the engines propose. It is done here, so that every engine gives the same scores."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from remit.knowledge.ports import Models, Passage, Vectors
from remit.knowledge.terms import is_id, terms

CANDIDATES = 40  # from each of keywords and vectors, in each collection
RERANKED = 20
_MAX_TERMS = 64
_K1, _B = 1.2, 0.75
_RERANK_WEIGHT = 0.1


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


def term_weights(query: Query, frequencies: Mapping[str, int], size: int) -> dict[str, float]:
    """How telling each term is, given how many of the `size` passages searched hold it."""
    return {term: _idf(frequencies.get(term, 0), size) for term in query.terms}


def fuse(query: Query, candidates: Sequence[Candidate], weights: Mapping[str, float]) -> list[Candidate]:
    if not candidates:
        return []
    counts = [_counted(candidate.searchable) for candidate in candidates]
    keyword = _bm25(weights, counts)
    cosine = np.array([candidate.vector for candidate in candidates]) @ query.vector
    ids = [term for term in query.terms if is_id(term)]
    exact = np.array([sum(term in count for term in ids) / max(len(ids), 1) for count in counts])
    scores = keyword / max(keyword.max(), 0.5 * sum(weights.values()), 1e-9) + (cosine - cosine.min()) / 0.2 + 2 * exact
    return _best_first(
        [
            each._replace(passage=replace(each.passage, score=score, keyword_score=by_words, vector_score=by_meaning))
            for each, score, by_words, by_meaning in zip(
                candidates, scores.tolist(), keyword.tolist(), cosine.tolist(), strict=True
            )
        ]
    )


def rerank(query: Query, fused: Sequence[Candidate], models: Models) -> list[Candidate]:
    head = fused[:RERANKED]
    if not models.reranker or not head:
        return list(fused)
    odds = models.rerank(query.text, [candidate.searchable for candidate in head])
    reranked = [
        each._replace(passage=replace(p, score=p.score + _RERANK_WEIGHT * (score - min(odds)), rerank_score=score))
        for each, score in zip(head, odds, strict=True)
        for p in [each.passage]
    ]
    return [*_best_first(reranked), *fused[RERANKED:]]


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
