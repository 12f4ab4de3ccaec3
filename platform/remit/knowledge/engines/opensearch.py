"""OpenSearch. A script compares the query with every 8-bit vector, so that no k-NN plugin is needed."""

import base64
from typing import Any

import numpy as np
from opensearchpy import NotFoundError, OpenSearch, OpenSearchException

from remit.knowledge.engines.server import Body, ServerIndex
from remit.knowledge.ports import Vectors

_COSINE = """
BytesRef stored = doc['vector'].value; byte[] row = stored.bytes; int start = stored.offset;
String query = params.query; int product = 0; int squares = 0;
for (int i = 0; i < query.length(); i++) {
  int value = row[start + i]; product += value * (query.charAt(i) - 128); squares += value * value;
}
return 10000 + product / Math.sqrt(squares);
"""


def connect(url: str, api_key: str = "", ca_certs: str = "") -> OpenSearch:
    headers = {"Authorization": f"ApiKey {api_key}"} if api_key else {}
    return OpenSearch(url, headers=headers, ca_certs=ca_certs or None, timeout=30, max_retries=1)


class Index(ServerIndex):
    errors = (OpenSearchException,)
    not_found = NotFoundError

    def vector_field(self, dimensions: int) -> Body:
        return {"type": "binary", "doc_values": True}

    def vector_value(self, vector: Vectors) -> Any:
        return base64.b64encode(_eight_bit(vector).tobytes()).decode()

    def vector_search(self, vector: Vectors, limit: int, conditions: list[Body]) -> Body:
        # As characters, because a script reads a string far faster than a list of numbers.
        query = "".join(chr(value + 128) for value in _eight_bit(vector).tolist())
        script = {"source": _COSINE, "params": {"query": query}}
        return {"query": {"script_score": {"query": {"bool": {"filter": conditions}}, "script": script}}}


def _eight_bit(vector: Vectors) -> Any:
    return np.round(vector * 127 / np.abs(vector).max()).astype(np.int8)
