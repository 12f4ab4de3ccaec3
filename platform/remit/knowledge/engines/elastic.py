"""Elasticsearch, with its approximate nearest-neighbour search."""

from typing import Any

from elasticsearch import ApiError, Elasticsearch, NotFoundError, TransportError

from remit.knowledge.engines.server import Body, ServerIndex
from remit.knowledge.ports import Vectors


def connect(url: str, api_key: str = "", ca_certs: str = "") -> Elasticsearch:
    given: dict[str, Any] = {name: value for name, value in {"api_key": api_key, "ca_certs": ca_certs}.items() if value}
    return Elasticsearch(url, request_timeout=30, max_retries=1, **given)


class Index(ServerIndex):
    errors = (ApiError, TransportError)
    not_found = NotFoundError

    def vector_field(self, dimensions: int) -> Body:
        return {"type": "dense_vector", "dims": dimensions, "index": True, "similarity": "cosine"}

    def vector_value(self, vector: Vectors) -> Any:
        return vector.tolist()

    def vector_search(self, vector: Vectors, limit: int, conditions: list[Body]) -> Body:
        nearest = {"field": "vector", "query_vector": vector.tolist(), "k": limit, "num_candidates": 5 * limit}
        return {"knn": {**nearest, "filter": {"bool": {"filter": conditions}}}}
