"""The lexical side of matching: TF-IDF over words, parts of words and Chinese characters."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from remit.capabilities.words import words

_DIGITS = re.compile(r"\d+")


def terms(text: str) -> Counter[str]:
    """All numbers look alike, so that SO-1001 matches an example about SO-2417."""
    tokens = words(_DIGITS.sub("0", text))
    pieces = [
        f"#{padded[at : at + 4]}" for token in tokens for padded in [f"<{token}>"] for at in range(len(token) - 1)
    ]
    return Counter([*tokens, *map(" ".join, pairwise(tokens)), *pieces])


class TermIndex:
    """Unit-length TF-IDF rows for some texts."""

    def __init__(self, texts: Sequence[str]) -> None:
        from scipy.sparse import csr_array

        counted = [terms(text) for text in texts]
        frequency = Counter(term for counts in counted for term in counts)
        self._columns = {term: column for column, term in enumerate(frequency)}
        self._unseen = math.log(1 + len(texts)) + 1
        self._rarity = {term: self._unseen - math.log(1 + count) for term, count in frequency.items()}
        rows = [self._weigh(counts) for counts in counted]
        self.rows: Any = csr_array(
            (
                np.array([weight for row in rows for weight in row.values()], np.float32),
                np.array([column for row in rows for column in row], np.int32),
                np.cumsum([0, *map(len, rows)]),
            ),
            shape=(len(texts), len(frequency)),
        )

    def similarities(self, text: str) -> Any:
        return self.rows @ self._vector(text)

    def coverage(self, text: str) -> Any:
        """How much of the text each row holds, however long the row is."""
        return self.rows.sign() @ self._vector(text)

    def _vector(self, text: str) -> Any:
        vector = np.zeros(len(self._columns), np.float32)
        row = self._weigh(terms(text))
        vector[list(row)] = list(row.values())
        return vector

    def _weigh(self, counts: Counter[str]) -> dict[int, float]:
        """Unseen terms count towards the length, so that a text that is mostly new matches nothing well."""
        weights = {
            term: (1 + math.log(count)) * self._rarity.get(term, self._unseen) * (0.5 if term[0] == "#" else 1)
            for term, count in counts.items()
        }
        length = math.hypot(*weights.values()) or 1
        return {self._columns[term]: weight / length for term, weight in weights.items() if term in self._columns}
