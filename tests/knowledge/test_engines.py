"""What every engine must do. A server's runs when REMIT_TEST_OPENSEARCH_URL or REMIT_TEST_ELASTICSEARCH_URL is set."""

import os
import uuid
from datetime import date
from importlib import import_module

import numpy as np
import pytest

from remit.errors import Unavailable
from remit.knowledge.engines.embedded import EmbeddedIndex
from remit.knowledge.engines.index import Entry, Filters, index_name
from tests.fixtures.stack import free_port

MODULES = {"opensearch": "remit.knowledge.engines.opensearch", "elasticsearch": "remit.knowledge.engines.elastic"}
X, Y, Z = np.eye(3, dtype=np.float32)
ENTRIES = [
    Entry(1, ["出库", "审批"], X, "stock", "policy", date(2024, 1, 31)),
    Entry(2, ["审批", "sp_2024_0912"], Y, "sales", "policy", date(2025, 6, 1)),
    Entry(3, ["refund", "or", "near"], Z, "sales", "faq", date(2025, 7, 1)),
]


@pytest.fixture(params=["embedded", *(pytest.param(name, marks=pytest.mark.server) for name in MODULES)])
def new_index(request, tmp_path):
    if request.param == "embedded":
        yield lambda: EmbeddedIndex(tmp_path / uuid.uuid4().hex)
        return
    variable = f"REMIT_TEST_{request.param.upper()}_URL"
    if not os.environ.get(variable):
        pytest.skip(f"{variable} is not set")
    engine, names = import_module(MODULES[request.param]), []
    client = engine.connect(os.environ[variable])

    def new_index():
        names.append(f"remit-test-{uuid.uuid4().hex}")
        return engine.Index(client, names[-1])

    yield new_index
    for name in names:
        client.indices.delete(index=name, ignore_unavailable=True)


@pytest.fixture
def index(new_index):
    index = new_index()
    assert index.stamp() == ""
    index.update("first", ENTRIES, afresh=True)
    return index


def test_it_finds_by_vector_and_by_keyword_and_counts_the_terms(index):
    assert index.find([], X, 1) == ({1}, {})
    assert index.find([], -X, 2).ids == {2, 3}
    assert index.find(["sp_2024_0912", "审批", "absent"], Z, 1) == ({2, 3}, {"sp_2024_0912": 1, "审批": 2})
    assert index.find(["or", "near"], X, 1).ids == {1, 3}


@pytest.mark.parametrize(
    ("filters", "ids"),
    [
        (Filters(sub_domain="sales"), {2, 3}),
        (Filters(sub_domain="sales", doc_type="policy"), {2}),
        (Filters(updated_after=date(2025, 6, 1)), {2, 3}),
        (Filters(updated_before=date(2025, 6, 1)), {1, 2}),
        (Filters(doc_type="' OR 1=1 *"), set()),
    ],
)
def test_filters_narrow_both_kinds_of_search(index, filters, ids):
    assert index.find(["审批"], X, 10, filters) == (ids, {"审批": 2})


def test_an_update_takes_effect_at_once_and_can_be_repeated(index):
    for _ in range(2):
        index.update("second", [Entry(4, ["出库"], Y)], [1, 2])
        assert (index.stamp(), index.size(), index.find(["出库"], X, 10).ids) == ("second", 2, {3, 4})
    index.update("third", [], [3, 4])
    assert index.find(["出库"], X, 10).ids == set()


def test_starting_afresh_forgets_the_old_vectors_and_their_size(index):
    wider = np.eye(5, dtype=np.float32)[0]
    index.update("emptied", [], afresh=True)
    index.update("other model", [Entry(9, ["new"], wider)])
    assert index.find(["审批"], wider, 10) == ({9}, {})


def test_one_index_knows_nothing_of_another(index, new_index):
    other = new_index()
    other.update("first", [Entry(7, ["审批"], X)], afresh=True)
    assert (other.find(["审批"], X, 10).ids, index.find(["审批"], X, 10).ids) == ({7}, {1, 2, 3})
    assert len({index_name(key) for key in ("kb", "KB", "k.b", "手册", "指南")}) == 5


@pytest.mark.parametrize("module", MODULES.values())
def test_a_server_that_is_down_is_reported_clearly(module):
    engine = import_module(module)
    with pytest.raises(Unavailable, match="search server cannot be used"):
        engine.Index(engine.connect(f"http://127.0.0.1:{free_port()}"), "any").stamp()


def test_many_small_changes_to_the_embedded_vectors_find_what_is_left(tmp_path):
    chance, index, held, files = np.random.default_rng(0), EmbeddedIndex(tmp_path), {}, set()
    for change in range(60):
        added = {int(number): chance.standard_normal(4, np.float32) for number in chance.integers(1, 60, change % 5)}
        removed = [number for number in held if chance.random() < (1 if change == 40 else 0.06)]
        index.update(str(change), [Entry(number, [], row, "", "", None) for number, row in added.items()], removed)
        held = {number: row for number, row in held.items() if number not in removed} | added
        query = chance.standard_normal(4, np.float32)
        assert index.find([], query, 5).ids == set(sorted(held, key=lambda number: -held[number] @ query)[:5])
        files.update(tmp_path.glob("*.vectors"))
    assert 3 < len(files) < 30
    assert len(list(tmp_path.glob("*.vectors"))) <= 2
