"""Scores a request against a few texts for each controller: kernel ridge regression, on meaning and on wording.

It has a closed form, so there is no training loop. A background of everyday requests stands for "none of these",
which lets a lone controller say no.
"""

from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np

from remit.capabilities.terms import TermIndex
from remit.capabilities.words import is_cjk
from remit.knowledge.ports import Vectors

WORDING_SHARE = 0.4
RIDGE = 0.3
SOLVED_AT_ONCE = 2000  # with more texts than this, each request is fitted on its nearest ones
NEAREST = 300


@cache
def background() -> tuple[str, ...]:
    return tuple(files(__package__).joinpath("background.txt").read_text(encoding="utf-8").splitlines())


class Classifier:
    def __init__(self, groups: Sequence[Sequence[str]], vectors: Vectors) -> None:
        """`vectors` has a row for each text of each group, then for each of the background."""
        self._labels = np.repeat(np.arange(len(groups) + 1), [*map(len, groups), len(background())])
        texts = [*(text for group in groups for text in group), *background()]
        self._terms = TermIndex(texts)
        # Models place texts by language as well as by meaning. The background, which has both, shows how far.
        chinese, plain = np.array([is_cjk(text) for text in texts]), self._labels == len(groups)
        self._language = vectors[plain & chinese].mean(axis=0) - vectors[plain & ~chinese].mean(axis=0)
        vectors = vectors - np.outer(chinese, self._language)
        self._centre = vectors.mean(axis=0)
        self._vectors = _unit(vectors - self._centre)
        self._inverse = np.linalg.inv(self._gram(slice(None))) if len(vectors) <= SOLVED_AT_ONCE else None

    def scores(self, text: str, vector: Vectors) -> list[float]:
        """For each group: near 1 for one of its own texts, and near 0 for what is unlike them all."""
        vector = vector - is_cjk(text) * self._language
        likeness = _kernel(self._vectors @ _unit(vector - self._centre), self._terms.similarities(text))
        if self._inverse is not None:
            labels, weights = self._labels, self._inverse @ likeness
        else:
            near = np.argpartition(-likeness, NEAREST)[:NEAREST]
            labels, weights = self._labels[near], np.linalg.solve(self._gram(near), likeness[near])
        return list(map(float, np.bincount(labels, weights, minlength=self._labels[-1] + 1)[:-1]))

    def _gram(self, rows: Any) -> Any:
        vectors, terms = self._vectors[rows], self._terms.rows[rows]
        return _kernel(vectors @ vectors.T, (terms @ terms.T).toarray()) + RIDGE * np.eye(
            len(vectors), dtype=np.float32
        )


def _kernel(meaning: Any, wording: Any) -> Any:
    closeness = (1 + meaning) / 2
    return (1 - WORDING_SHARE) * closeness * closeness * closeness + WORDING_SHARE * wording


def _unit(vectors: Any) -> Any:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
