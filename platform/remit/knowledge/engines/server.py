"""The server engine: all that Elasticsearch and OpenSearch have in common, which is all but vectors."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from typing import Any, ClassVar

from remit.errors import Unavailable
from remit.knowledge.engines.index import NO_FILTERS, Entry, Filters, Found
from remit.knowledge.ports import Vectors
from remit.language import gettext as _

Body = dict[str, Any]
_BULK = 500
_FIELDS = {
    "terms": {"type": "text", "analyzer": "whitespace"},
    "sub_domain": {"type": "keyword"},
    "doc_type": {"type": "keyword"},
    "updated": {"type": "date"},
}


class ServerIndex(ABC):
    errors: ClassVar[tuple[type[Exception], ...]]
    not_found: ClassVar[type[Exception]]

    def __init__(self, client: Any, name: str) -> None:
        self._client, self._name = client, name

    @abstractmethod
    def vector_field(self, dimensions: int) -> Body: ...

    @abstractmethod
    def vector_value(self, vector: Vectors) -> Any: ...

    @abstractmethod
    def vector_search(self, vector: Vectors, limit: int, conditions: list[Body]) -> Body: ...

    def stamp(self) -> str:
        with self._reached():
            try:
                mappings = self._client.indices.get_mapping(index=self._name)[self._name]["mappings"]
            except self.not_found:
                return ""
        return str(mappings.get("_meta", {}).get("remit", {}).get("stamp", ""))

    def size(self) -> int:
        with self._reached():
            return int(self._client.count(index=self._name)["count"])

    def update(self, stamp: str, added: Iterable[Entry], removed: Sequence[int] = (), *, afresh: bool = False) -> None:
        entries = iter(added)
        first = list(islice(entries, 1))
        indices = self._client.indices
        with self._reached():
            if afresh:
                indices.delete(index=self._name, ignore_unavailable=True)
                indices.create(index=self._name, body={"mappings": {"dynamic": "strict", "properties": _FIELDS}})
            for entry in first:
                vector = self.vector_field(len(entry.vector))
                indices.put_mapping(index=self._name, body={"properties": {"vector": vector}})
            self._bulk([{"delete": {"_id": str(number)}}] for number in removed)
            self._bulk([{"index": {"_id": str(entry.id)}}, self._source(entry)] for entry in chain(first, entries))
            indices.refresh(index=self._name)
            indices.put_mapping(index=self._name, body={"_meta": {"remit": {"stamp": stamp}}})

    def find(self, terms: Sequence[str], vector: Vectors, limit: int, filters: Filters = NO_FILTERS) -> Found:
        conditions = _conditions(filters)
        searches = [self.vector_search(vector, limit, conditions)]
        if terms:
            searches.append(_keyword_search(terms, conditions))
        with self._reached():
            answers = [
                self._client.search(index=self._name, body={**body, "size": limit, "_source": False})
                for body in searches
            ]
        ids = {int(hit["_id"]) for answer in answers for hit in answer["hits"]["hits"]}
        buckets = answers[-1]["aggregations"]["holding"]["buckets"] if terms else {}
        return Found(ids, {term: bucket["doc_count"] for term, bucket in buckets.items() if bucket["doc_count"]})

    def _source(self, entry: Entry) -> Body:
        return {
            "terms": " ".join(entry.terms),
            "vector": self.vector_value(entry.vector),
            "sub_domain": entry.sub_domain,
            "doc_type": entry.doc_type,
            "updated": entry.updated and entry.updated.isoformat(),
        }

    def _bulk(self, operations: Iterator[list[Body]]) -> None:
        while lines := list(chain.from_iterable(islice(operations, _BULK))):
            answer = self._client.bulk(index=self._name, body=lines)
            if answer["errors"]:
                error = next(
                    result["error"] for item in answer["items"] for result in item.values() if "error" in result
                )
                raise Unavailable(_("The search server refused a passage: {error}").format(error=error))

    @contextmanager
    def _reached(self) -> Iterator[None]:
        try:
            yield
        except self.errors as error:
            problem = _("The search server cannot be used. Check that it runs, and REMIT_SEARCH_URL. {error}")
            raise Unavailable(problem.format(error=str(error)[:300])) from error


def _conditions(filters: Filters) -> list[Body]:
    equal = {"sub_domain": filters.sub_domain, "doc_type": filters.doc_type}
    bounds = {"gte": filters.updated_after, "lte": filters.updated_before}
    conditions: list[Body] = [{"term": {field: {"value": value}}} for field, value in equal.items() if value]
    return conditions + [{"range": {"updated": {side: day.isoformat()}}} for side, day in bounds.items() if day]


def _keyword_search(terms: Sequence[str], conditions: list[Body]) -> Body:
    """The filters come after the counting, so that a term's frequency is that in the whole collection."""
    return {
        "query": {"match": {"terms": {"query": " ".join(terms)}}},
        "post_filter": {"bool": {"filter": conditions}},
        "aggregations": {"holding": {"filters": {"filters": {t: {"term": {"terms": {"value": t}}} for t in terms}}}},
    }
