"""The lexical side of matching: TF-IDF over words, parts of words and Chinese characters."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any
from zlib import crc32

import numpy as np

from remit.capabilities.words import words

_DIGITS = re.compile(r"\d+")
_UNSEEN = 2**32  # above every checksum: the last column, which is empty, stands for all terms that no row has


def terms(text: str) -> Counter[str]:
    """All numbers look alike, so that SO-1001 matches an example about SO-2417."""
    tokens = words(_DIGITS.sub("0", text))
    pieces = [
        f"#{padded[at : at + 4]}" for token in tokens for padded in [f"<{token}>"] for at in range(len(token) - 1)
    ]
    return Counter([*tokens, *map(" ".join, pairwise(tokens)), *pieces])


@lru_cache(maxsize=4096)
def _counted(text: str) -> tuple[Any, Any]:
    """Its terms as numbers, and their weights before rarity. Kept, since one text meets many indexes."""
    counts = terms(text)
    weights = [(1 + math.log(count)) * (0.5 if term[0] == "#" else 1) for term, count in counts.items()]
    return np.array([crc32(term.encode()) for term in counts], np.int64), np.array(weights, np.float32)


class TermIndex:
    """Unit-length TF-IDF rows for one or more texts."""

    def __init__(self, texts: Sequence[str], *, passing: bool = False) -> None:
        """`passing` texts, such as a page's, are not kept."""
        from scipy.sparse import csr_array

        codes, counted = zip(*map(_counted.__wrapped__ if passing else _counted, texts), strict=True)
        sizes = list(map(len, codes))
        known, columns, frequency = np.unique(np.concatenate(codes), return_inverse=True, return_counts=True)
        self._codes = np.append(known, _UNSEEN)
        self._rarity = (np.log((1 + len(texts)) / (1 + np.append(frequency, 0))) + 1).astype(np.float32)
        weights, rows = np.concatenate(counted) * self._rarity[columns], np.repeat(np.arange(len(texts)), sizes)
        weights /= np.sqrt(np.bincount(rows, weights * weights))[rows]
        self.rows: Any = csr_array((weights, columns, np.cumsum([0, *sizes])), shape=(len(texts), len(self._codes)))

    def similarities(self, text: str) -> Any:
        return self.rows @ self._vector(text)

    def coverage(self, text: str) -> Any:
        """How much of the text each row holds, however long the row is."""
        return self.rows.sign() @ self._vector(text)

    def _vector(self, text: str) -> Any:
        """Unseen terms count towards the length, so that a text that is mostly new matches nothing well."""
        codes, counted = _counted(text)
        columns = self._codes.searchsorted(codes)
        columns[self._codes[columns] != codes] = -1
        weights = counted * self._rarity[columns]
        vector = np.zeros(len(self._codes), np.float32)
        vector[columns] = weights / (np.linalg.norm(weights) or 1)
        return vector
