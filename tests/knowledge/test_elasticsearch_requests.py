"""What the official client sends, checked against Elastic's description of its API."""

import gzip
import json
from datetime import date

import jsonschema
import numpy as np
import pytest

from remit.knowledge.engines import elastic
from remit.knowledge.engines.index import Entry, Filters
from tests.fixtures._loopback import Handler, LoopbackServer

ANSWER = {"errors": False, "hits": {"hits": [{"_id": "1"}]}, "aggregations": {"holding": {"buckets": {}}}}


@pytest.fixture(scope="module")
def sent():
    requests = []

    class Recorder(Handler):
        def do_POST(self):
            requests.append((self.command.lower(), self.path.replace("kb", "{index}"), self.read_body()))
            headers = {"X-Elastic-Product": "Elasticsearch", "Content-Type": "application/json"}
            self.reply(200, headers, json.dumps(ANSWER))

        do_PUT = do_DELETE = do_GET = do_POST

    with LoopbackServer(Recorder) as server:
        index = elastic.Index(elastic.connect(server.url), "kb")
        vector, day = np.array([0.6, 0.8], np.float32), date(2025, 1, 1)
        index.update("stamp", [Entry(1, ["审批"], vector, "a", "b", day)], [2], afresh=True)
        index.find(["审批"], vector, 10, Filters("a", "b", day, day))
        index.find([], vector, 10)
    return requests


@pytest.fixture(scope="module")
def check(outside_data):
    """As published, the description rejects valid bodies through `oneOf`, and accepts any misspelt key."""
    text = gzip.decompress((outside_data / "elasticsearch" / "serverless-openapi.json.gz").read_bytes()).decode()
    api = json.loads(text.replace('"oneOf"', '"anyOf"'))
    for name in ("_types.KnnSearch", "_types.query_dsl.QueryContainer"):
        schema = api["components"]["schemas"][name]
        schema["propertyNames"] = {
            "enum": [key for part in schema.get("allOf", [schema]) for key in part["properties"]]
        }

    def check(method, path, body):
        described = api["paths"][path][method]["requestBody"]
        if "$ref" in described:
            described = api["components"]["requestBodies"][described["$ref"].split("/")[-1]]
        schema = next(iter(described["content"].values()))["schema"]
        jsonschema.Draft202012Validator({**schema, "components": api["components"]}).validate(body)

    return check


def test_every_body_that_is_sent_is_one_that_elastic_describes(sent, check):
    bodies = [(method, path, [*map(json.loads, body.splitlines())]) for method, path, body in sent if body]
    assert {path for _, path, _ in bodies} == {"/{index}", "/{index}/_mapping", "/{index}/_bulk", "/{index}/_search"}
    for method, path, lines in bodies:
        check(method, path, lines if path.endswith("_bulk") else lines[0])


@pytest.mark.parametrize("body", [{"query": {"mtach": {}}}, {"knn": {"field": "vector", "k": 1, "candidates": 5}}])
def test_the_check_would_catch_a_misspelling(check, body):
    with pytest.raises(jsonschema.ValidationError):
        check("post", "/{index}/_search", body)
