"""Decides whether anything that was found bears on the query at all.

Wrongly saying no loses an answer, while wrongly saying yes only wastes tokens. So the question is asked once for the
whole search, never passage by passage, and any one kind of evidence is enough.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from remit.knowledge.ports import Models
from remit.knowledge.ranking import Candidate, Query

_KEYWORD_SHARE = 0.5
_RERANK_ODDS = -2.0
_VECTOR_MARGIN = 0.2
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
    passages = [candidate.passage for candidate in best[:_LOOKED_AT]]
    if any(passage.rerank_score is not None and passage.rerank_score >= _RERANK_ODDS for passage in passages):
        return True
    if any((passage.keyword_score or 0) > _KEYWORD_SHARE * sum(weights.values()) for passage in passages):
        return True
    unrelated = float(np.mean(models.embed(_UNRELATED) @ query.vector))
    return any((passage.vector_score or 0) - unrelated >= _VECTOR_MARGIN * (1 - unrelated) for passage in passages)
