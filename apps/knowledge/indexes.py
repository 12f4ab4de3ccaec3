"""Keeps each collection's index level with the database.

An index is stamped with the model and the knowledge version that it holds. Whoever finds it behind brings it up, so
a crash, a restore, another engine or another model all mend in the same way.
"""

import os
import shutil
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from django.conf import settings
from django.db.models import Max, QuerySet
from django.utils.translation import gettext as _
from filelock import FileLock, Timeout

from apps.knowledge.models import Chunk, KnowledgeVersion
from apps.knowledge.vectors import GROUP, vectors_of
from remit.errors import Unavailable
from remit.knowledge.engines.embedded import EmbeddedIndex
from remit.knowledge.engines.index import Entry, Index, index_name
from remit.knowledge.ports import Models
from remit.knowledge.terms import terms

_FORMAT = "2"  # raise it when `terms` or an engine's layout changes, and say in the changelog that indexes are rebuilt
_PAST_KEPT = 4
_SERVERS = {"elasticsearch": "remit.knowledge.engines.elastic", "opensearch": "remit.knowledge.engines.opensearch"}


class Behind(Unavailable):
    """The index needs more work than its caller would wait for."""


def version_of(collection: str, as_of: int | None = None) -> KnowledgeVersion | None:
    return _until(as_of).filter(collection=collection).first()


def latest_versions(as_of: int | None = None) -> QuerySet[KnowledgeVersion]:
    """One for each collection that has had documents."""
    latest = _until(as_of).order_by().values("collection").annotate(last=Max("number")).values("last")
    return KnowledgeVersion.objects.filter(number__in=latest).order_by("collection")


def index_of(collection: str) -> Index:
    if not settings.REMIT_SEARCH_URL:
        return EmbeddedIndex(_folder() / index_name(collection))
    engine, client = _server(settings.REMIT_SEARCH_ENGINE, settings.REMIT_SEARCH_URL)
    index: Index = engine.Index(client, f"{settings.REMIT_SEARCH_PREFIX}-{index_name(collection)}")
    return index


def level_index(version: KnowledgeVersion, models: Models, *, hurry: bool = False, afresh: bool = False) -> Index:
    """The collection's index, holding at least this version. In a `hurry` it raises Behind rather than take long."""
    index = index_of(version.collection)
    if afresh or index.stamp() != _stamp(version, models):
        try:
            with FileLock(_folder() / f"{index_name(version.collection)}.lock", timeout=20 if hurry else -1):
                held = None if afresh else _held(index, models)
                _catch_up(index, held, version_of(version.collection) or version, models, hurry)
        except Timeout:
            raise _behind(version) from None
    return index


def past_index(version: KnowledgeVersion, models: Models) -> Index:
    """An embedded index of just this version. Each collection keeps the few that were made last."""
    shelf = _folder() / "past" / index_name(version.collection)
    index = EmbeddedIndex(shelf / version.uid.hex)
    with FileLock(f"{shelf}.lock"):
        if index.stamp() != _stamp(version, models):
            for old in sorted(shelf.glob("*"), key=os.path.getctime)[:-_PAST_KEPT]:
                shutil.rmtree(old)
            _catch_up(index, None, version, models)
    return index


def forget_the_past() -> None:
    shutil.rmtree(_folder() / "past", ignore_errors=True)


def _catch_up(
    index: Index, held: KnowledgeVersion | None, version: KnowledgeVersion, models: Models, hurry: bool = False
) -> None:
    wanted, stamp = Chunk.objects.held_at(version), _stamp(version, models)
    new = wanted.filter(document__added_in__gt=held.number) if held else wanted
    if hurry and new.count() > settings.REMIT_INLINE_INDEXING:
        raise _behind(version)
    if held is None:
        index.update(stamp, _entries(new, models), afresh=True)
    elif held != version:
        gone = Chunk.objects.held_at(held).filter(document__removed_in__lte=version.number)
        index.update(stamp, _entries(new, models), list(gone.values_list("pk", flat=True)))
        if index.size() != version.passages:  # it was so far behind that what it had to drop has been purged
            _catch_up(index, None, version, models, hurry)


def _entries(chunks: QuerySet[Chunk], models: Models) -> Iterator[Entry]:
    ids = sorted(chunks.values_list("pk", flat=True))
    for start in range(0, len(ids), GROUP):
        group = list(Chunk.objects.filter(pk__in=ids[start : start + GROUP]).select_related("document").order_by("pk"))
        texts = [chunk.searchable for chunk in group]
        for chunk, text, vector in zip(group, texts, vectors_of(texts, models), strict=True):
            source = chunk.document
            yield Entry(chunk.pk, terms(text), vector, source.sub_domain, source.doc_type, source.updated)


def _until(number: int | None) -> QuerySet[KnowledgeVersion]:
    return KnowledgeVersion.objects.all() if number is None else KnowledgeVersion.objects.filter(number__lte=number)


def _stamp(version: KnowledgeVersion, models: Models) -> str:
    return f"{_FORMAT} {models.name} {version.uid}"


def _held(index: Index, models: Models) -> KnowledgeVersion | None:
    made_by, _space, uid = index.stamp().rpartition(" ")
    return KnowledgeVersion.objects.filter(uid=uid).first() if made_by == f"{_FORMAT} {models.name}" else None


def _behind(version: KnowledgeVersion) -> Behind:
    problem = _("The index of {collection} is being built. Try again shortly; with no worker, run: remit kb rebuild")
    return Behind(problem.format(collection=version.collection))


def _folder() -> Path:
    return Path(settings.REMIT_HOME) / "indexes"


@cache
def _server(name: str, url: str) -> tuple[ModuleType, Any]:
    if name not in _SERVERS:
        raise Unavailable(_("REMIT_SEARCH_ENGINE must be one of: {names}.").format(names=", ".join(_SERVERS)))
    engine = import_module(_SERVERS[name])
    return engine, engine.connect(url, settings.REMIT_SEARCH_API_KEY, settings.REMIT_SEARCH_CA_CERTS)
