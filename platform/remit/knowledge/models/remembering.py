"""Remembers what the models answered, so that a repeated question, as in every eval run, costs nothing."""

import hashlib
from collections.abc import Callable, Sequence
from threading import Lock
from typing import TypeVar

import numpy as np
from cachetools import LRUCache

from remit.knowledge.ports import Models, Vectors

Answer = TypeVar("Answer")


class RememberingModels:
    """Keeps up to about 50 MB. Passages' vectors are not kept here, because they are stored with the passages."""

    def __init__(self, models: Models) -> None:
        self.name, self.reranker = models.name, models.reranker
        self._models = models
        self._vectors: LRUCache[bytes, Vectors] = LRUCache(10_000)
        self._scores: LRUCache[bytes, float] = LRUCache(100_000)
        self._lock = Lock()

    def embed(self, texts: Sequence[str]) -> Vectors:
        if not texts:
            return self._models.embed(texts)
        rows = self._recall(self._vectors, "", texts, lambda new: [row.copy() for row in self._models.embed(new)])
        return np.vstack(rows)

    def embed_passages(self, texts: Sequence[str]) -> Vectors:
        return self._models.embed_passages(texts)

    def rerank(self, query: str, texts: Sequence[str]) -> list[float]:
        return self._recall(self._scores, query, texts, lambda new: self._models.rerank(query, new))

    def _recall(
        self,
        memory: LRUCache[bytes, Answer],
        query: str,
        texts: Sequence[str],
        compute: Callable[[list[str]], list[Answer]],
    ) -> list[Answer]:
        keys = {text: hashlib.blake2b(repr((query, text)).encode(), digest_size=16).digest() for text in texts}
        with self._lock:
            known = {text: memory[key] for text, key in keys.items() if key in memory}
        if missing := [text for text in keys if text not in known]:
            known.update(zip(missing, compute(missing), strict=True))
            with self._lock:
                memory.update((keys[text], known[text]) for text in missing)
        return [known[text] for text in texts]
