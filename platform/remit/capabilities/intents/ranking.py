"""Ranks a set of controllers and workflows for a request: rules first, then the classifier."""

import math
import re
from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache
from heapq import nlargest
from threading import Lock
from typing import Any, NamedTuple

import numpy as np
from cachetools import LRUCache

from remit.capabilities.glossary import gloss
from remit.capabilities.intents.classifier import Classifier, background
from remit.capabilities.intents.values import has_room_for, levelled, references, values_in
from remit.capabilities.parameters import properties
from remit.capabilities.terms import TermIndex
from remit.capabilities.words import is_cjk, purpose
from remit.knowledge.ports import Encoder, Vectors
from remit.policy.schema import Offer
from remit.policy.schema.base import compile_regex

CLEAR = 0.5  # the confidence below which the answer is "none of these"
LIKELY = 0.2  # enough for a read, if the request is nothing but its wording and its arguments
FORCED = 0.6  # the least confidence of a candidate whose pattern matches
MAX_REQUEST = 2000  # characters that are read
MAX_EXAMPLES = 50
_BATCH = 256
_CONTENDERS = 3  # the best few, whose parameters are compared with the request's values
_NO_ROOM = 0.5  # what is left of the score of one that would have to ignore a value

# Kept for the process and by content, so that sessions and revisions share the work.
_vectors: LRUCache[tuple[str, str], Vectors] = LRUCache(30_000)
_classifiers: LRUCache[tuple[str, tuple[tuple[str, ...], ...]], Classifier] = LRUCache(128)
_lock = Lock()
regex = lru_cache(maxsize=8192)(compile_regex)


class Candidate(NamedTuple):
    key: str
    confidence: float


def texts_of(key: str, offer: Offer) -> tuple[str, ...]:
    """What a request for it is like: its purpose, its key as words, and its examples."""
    stem = next((key.removeprefix(f"{s}_") for s in offer.allowed_business_systems if key.startswith(f"{s}_")), key)
    name = re.sub(r"[_.-]+", " ", " ".join([stem, *offer.intent_tags]))
    texts = (purpose(offer.description), " ".join(dict.fromkeys(name.split())), *offer.examples[:MAX_EXAMPLES])
    return tuple(text[:MAX_REQUEST] for text in texts if text.strip()) or (key,)


def glosses_of(offer: Offer, chinese: bool) -> tuple[str, ...]:
    """Stands in for a description in the request's language, when its own is in the other."""
    description = purpose(offer.description)[:MAX_REQUEST]
    return (gloss(description),) if is_cjk(description) != chinese and gloss(description) else ()


def matched_pattern(offer: Offer, request: str) -> Any:
    return next(filter(None, (regex(pattern).search(request) for pattern in offer.patterns)), None)


class Ranker:
    def __init__(self, offers: Mapping[str, Offer], *, once: bool = False) -> None:
        """`once`: it serves one request, so its classifier must not push a lasting one out of the cache."""
        self.offers, self._once = offers, once
        self._names = {name for offer in offers.values() for name in references(offer.description)}  # as ISO9001 is
        self._groups = tuple(texts_of(key, offer) for key, offer in offers.items())
        self._glossed: dict[bool, tuple[tuple[str, ...], ...]] = {}
        self._patterned = [key for key, offer in offers.items() if offer.patterns]

    def rank(self, request: str, encoder: Encoder) -> list[Candidate]:
        request = request.strip()[:MAX_REQUEST]
        if not (self.offers and request):
            return []
        text = levelled(request, self._names)
        raw = self._classifier(encoder, is_cjk(request)).scores(text, _embed(encoder, [text])[0])
        bar = _bar(len(self._groups[int(np.argmax(raw))]), len(raw))
        scores = dict(zip(self.offers, raw, strict=True))
        for key in self._lacking_room(scores, request):
            scores[key] *= _NO_ROOM
        confidence = {key: _confidence(score, bar) for key, score in scores.items()}
        for key in self._patterned:
            if matched_pattern(self.offers[key], request):
                confidence[key] = FORCED + (1 - FORCED) * confidence[key]
        return [Candidate(key, round(confidence[key], 4)) for key in sorted(confidence, key=lambda k: -confidence[k])]

    def by_parameters(self, request: str, keys: Sequence[str]) -> list[str]:
        """Those of these keys whose parameters share wording with the request, the most first."""
        shared = dict(zip(self.offers, self._parameters.coverage(request[:MAX_REQUEST]), strict=True)) if keys else {}
        return sorted((key for key in keys if shared[key] > 0), key=lambda key: -shared[key])

    @cached_property
    def _parameters(self) -> TermIndex:
        return TermIndex([_parameter_wording(offer) for offer in self.offers.values()])

    def _lacking_room(self, scores: Mapping[str, float], request: str) -> list[str]:
        """The contenders with no parameter for one of the request's values, if another has room for them all."""
        values = [value for value in values_in(request) if value.upper() not in self._names]
        best = nlargest(_CONTENDERS, scores, key=scores.__getitem__) if values else []
        room = {key: has_room_for(self.offers[key], values) for key in best if scores[key] > 0}
        return [key for key in room if room[key] is False] if any(room.values()) else []

    def _classifier(self, encoder: Encoder, chinese: bool) -> Classifier:
        if chinese not in self._glossed:
            self._glossed[chinese] = tuple(
                tuple(levelled(text, self._names) for text in texts) + glosses_of(offer, chinese)
                for texts, offer in zip(self._groups, self.offers.values(), strict=True)
            )
        groups = self._glossed[chinese]
        content = (encoder.name, groups)
        with _lock:
            classifier = _classifiers.get(content)
        if classifier is None:
            texts = [*(text for group in groups for text in group), *background()]
            classifier = Classifier(groups, _embed(encoder, texts))
            if not self._once:
                with _lock:
                    _classifiers[content] = classifier
        return classifier


def _parameter_wording(offer: Offer) -> str:
    named = [(name, *schema.get("enum", ()), schema.get("title", "")) for name, schema in properties(offer).items()]
    return " ".join([purpose(offer.description), *(str(word) for words in named for word in words)]) if named else ""


def _bar(texts: int, offers: int) -> float:
    """The score that counts as a match. With more examples or offers, off-topic requests score higher by chance."""
    return min(0.07 + 0.1 * math.log(max(texts, 2)), 0.34) * (1 + 0.08 * math.log(max(offers / 15, 1)))


def _confidence(score: float, bar: float) -> float:
    return 1 / (1 + math.exp(min(3 * (bar - score) / bar, 50)))


def _embed(encoder: Encoder, texts: Sequence[str]) -> Vectors:
    with _lock:
        known = {text: _vectors[encoder.name, text] for text in texts if (encoder.name, text) in _vectors}
    new = [text for text in dict.fromkeys(texts) if text not in known]
    for start in range(0, len(new), _BATCH):
        batch = new[start : start + _BATCH]
        known.update(zip(batch, encoder.embed(batch), strict=True))
    with _lock:
        _vectors.update(((encoder.name, text), known[text]) for text in new)
    return np.array([known[text] for text in texts], dtype=np.float32)
