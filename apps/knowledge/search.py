"""Searches collections. The index proposes; only what the database holds in those collections comes back."""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from django.conf import settings
from django.db import transaction
from django.utils.translation import gettext as _

from apps.knowledge import indexes, tasks
from apps.knowledge.model_service import models
from apps.knowledge.models import Chunk, KnowledgeVersion
from apps.knowledge.vectors import digest_of, vectors_of
from remit.errors import Refused
from remit.knowledge import ranking, relevance
from remit.knowledge.engines.index import NO_FILTERS, Filters, Index
from remit.knowledge.ports import Encoder, Models, Passage
from remit.text import storable

log = logging.getLogger(__name__)
MAX_K = 100
MAX_QUERY = 4_000  # characters; the rest is not searched for


class Ranking(NamedTuple):
    passages: list[Passage]
    relevant: bool  # whether anything in the collections bears on the query

    @property
    def offered(self) -> list[Passage]:
        return self.passages if self.relevant else []


@dataclass(frozen=True)
class Search:
    as_of: int | None = None

    def search(
        self, collections: Sequence[str], query: str, k: int = 5, filters: Filters = NO_FILTERS
    ) -> list[Passage]:
        return self.rank(collections, query, k, filters).offered

    def rank(self, collections: Sequence[str], query: str, k: int = 5, filters: Filters = NO_FILTERS) -> Ranking:
        if not 1 <= k <= MAX_K:
            raise Refused(_("Ask for between 1 and {most} passages.").format(most=MAX_K))
        query = storable(query).strip()[:MAX_QUERY]
        found = (indexes.version_of(collection, self.as_of) for collection in sorted(set(collections)))
        versions = tuple(version for version in found if version and version.passages)
        if not versions or not query:
            return Ranking([], relevant=False)
        if self.as_of is None:
            return _rank({version: _live_index(version) for version in versions}, query, k, filters, models())
        return _rank_past(tuple(version.uid for version in versions), query, k, filters, models())


def encoder() -> Encoder:
    return models()


def retriever(as_of: int | None = None) -> Search:
    """`as_of` is the number of a knowledge version of the last 35 days; 0 is the time before any."""
    return Search(as_of)


def states(as_of: int | None = None) -> dict[str, str]:
    """For each collection that has had documents, a digest that changes whenever its search results may."""
    how = (settings.REMIT_EMBEDDING_MODEL, settings.REMIT_RERANK_MODEL, settings.REMIT_RELEVANCE_FLOOR)
    rows = indexes.latest_versions(as_of).values_list("collection", "uid")
    return {collection: digest_of(repr((uid, how))) for collection, uid in rows}


def _live_index(version: KnowledgeVersion) -> Index:
    try:
        return indexes.level_index(version, models(), hurry=True)
    except indexes.Behind:
        transaction.on_commit(lambda: tasks.level_indexes.delay(), robust=True)
        raise


@lru_cache(5_000)
def _rank_past(uids: tuple[object, ...], query: str, k: int, filters: Filters, held: Models) -> Ranking:
    """Both sides of a comparison use the embedded engine, so that only the documents differ."""
    chosen = {}
    for version in KnowledgeVersion.objects.filter(uid__in=uids):
        is_live = not settings.REMIT_SEARCH_URL and version == indexes.version_of(version.collection)
        chosen[version] = indexes.level_index(version, held) if is_live else indexes.past_index(version, held)
    return _rank(chosen, query, k, filters, held)


def _rank(searched: dict[KnowledgeVersion, Index], text: str, k: int, filters: Filters, held: Models) -> Ranking:
    query = ranking.Query.of(text, held)
    candidates: list[ranking.Candidate] = []
    frequencies: Counter[str] = Counter()
    for version, index in searched.items():
        found = index.find(query.terms, query.vector, max(k, ranking.CANDIDATES), filters)
        frequencies.update(found.frequencies)
        candidates += _candidates(version, found.ids, held)
    weights = ranking.term_weights(query, frequencies, sum(version.passages for version in searched))
    best = ranking.rerank(query, ranking.fuse(query, candidates, weights), held)
    relevant = not settings.REMIT_RELEVANCE_FLOOR or relevance.any_relevant(query, best, weights, held)
    return Ranking([candidate.passage for candidate in best[:k]], relevant)


def _candidates(version: KnowledgeVersion, ids: set[int], held: Models) -> list[ranking.Candidate]:
    """The second scoping: whatever the engine said, a passage must be in this collection at this version."""
    rows = Chunk.objects.filter(pk__in=ids).select_related("document").order_by("pk")
    chunks = [chunk for chunk in rows if chunk.document.is_held_at(version)]
    if strays := sorted({chunk.document.collection for chunk in rows} - {version.collection}):
        log.error("The index of %s returned passages of %s, which were dropped.", version.collection, strays)
    texts = [chunk.searchable for chunk in chunks]
    return [
        ranking.Candidate(Passage(version.collection, chunk.document.name, chunk.text, 0, _place(chunk)), text, vector)
        for chunk, text, vector in zip(chunks, texts, vectors_of(texts, held), strict=True)
    ]


def _place(chunk: Chunk) -> str:
    title = chunk.document.title
    return chunk.place if title in chunk.document.name else " › ".join(filter(None, [title, chunk.place]))
