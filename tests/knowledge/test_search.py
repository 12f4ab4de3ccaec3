import json
import os
import shutil
import uuid
from datetime import date

import pytest

from apps.audit.actor import REMIT
from apps.knowledge import actions, indexes, model_service, search, tasks
from apps.knowledge.models import Chunk, Embedding
from apps.knowledge.search import retriever, states
from remit.errors import Unavailable
from remit.knowledge.engines.embedded import EmbeddedIndex
from remit.knowledge.engines.index import Filters, Found
from remit.knowledge.models.local import LocalModels
from tests.fixtures.stack import free_port

pytestmark = pytest.mark.model
APPROVERS = {"kb_crm": "销售主管", "kb_erp": "仓库主管", "kb_oa": "部门经理"}
PHRASES = {
    "zh_vertical_merge.docx": "家族性腺瘤性息肉病",
    "nested_tables.docx": "Cell 3",
    "two_sheets.xlsx": "6ff4173b-42a5-4784-9b19-f49caff4d93d",
    "zh_demo.xlsx": "表2字符串0",
    "inventory_table.pdf": "Distribution Center East",
    "ja_cp932.csv": "髙橋淳",
    "zh_gbk_derived.csv": "字符串标题",
    "zh_sunzi_gbk.txt": "兵者，国之大事",
    "zh_page.html": "用于测试 HTML 解析功能",
}


def test_a_question_finds_its_rule_and_an_exact_id_beats_similar_ones(add, found):
    near = ("SP-2024-0913", "SP-2024-0921", "SP-2023-0912", "SP-2024-09120", "SP-2024-0912-A")
    rules = {"out.md": "出库单需要仓库主管审批", "in.md": "入库单需要采购经理审批", "leave.md": "请假单由部门经理审批"}
    add("kb", rules | {f"near{n}.md": f"{number}这张单已经通过" for n, number in enumerate(near)})
    add("kb", {"exact.md": "审批记录：编号SP-2024-0912，金额三千元，因缺少发票被财务退回。"})
    assert found("kb", "出库单由谁审批")[0] == "out.md"
    assert found("kb", "SP-2024-0912这张单")[0] == "exact.md"


def test_another_language_is_found_and_an_unrelated_question_gets_nothing(add, found):
    add(
        "kb",
        {"refunds.md": "Refunds need the sales manager's approval.", "rooms.md": "Book meeting rooms a day ahead."},
    )
    assert found("kb", "退款由谁批准")[0] == "refunds.md"
    assert found("kb", "What do penguins eat?") == []
    assert found("kb", ' " OR * NEAR( \0') == found("kb", "") == []


def test_a_reranker_adds_its_score_and_keeps_the_scores_in_order(add, settings):
    settings.REMIT_RERANK_MODEL = "cross-encoder/ms-marco-MiniLM-L6-v2"
    add("kb", {"a.md": "The sales manager approves refunds.", "b.md": "Refund approvals are listed on the home page."})
    best, other = retriever().search(["kb"], "Who approves a refund?")
    assert (best.document, best.rerank_score > other.rerank_score, best.score > other.score) == ("a.md", True, True)


def test_every_sample_file_is_found_by_its_phrase_and_the_scan_says_why_not(outside_data, db):
    paths = [outside_data / "documents" / name for name in ("scan_no_text.pdf", *PHRASES)]
    batch = actions.add_documents("kb", paths, actor=REMIT, reason="Samples")
    assert "no text layer" in batch.uploads.get(status="failed").error
    for name, phrase in PHRASES.items():
        assert any(hit.document == name and phrase in hit.text for hit in retriever().search(["kb"], phrase, 3)), name


def test_no_search_returns_another_systems_passage_even_if_the_engine_does(add, monkeypatch, caplog):
    for collection, approver in APPROVERS.items():
        add(collection, {"审批手册.md": f"# 审批流程\n单据提交后由{approver}审批，三个工作日内完成。"})

    def approvers_found(collection):
        passages = retriever().search([collection], "单据由仓库主管还是销售主管审批")
        return [approver for passage in passages for approver in APPROVERS.values() if approver in passage.text]

    assert {key: approvers_found(key) for key in APPROVERS} == {key: [name] for key, name in APPROVERS.items()}
    assert not caplog.text.count("dropped")
    monkeypatch.setattr(EmbeddedIndex, "find", lambda *_: Found(set(Chunk.objects.values_list("pk", flat=True)), {}))
    assert {key: approvers_found(key) for key in APPROVERS} == {key: [name] for key, name in APPROVERS.items()}
    assert "dropped" in caplog.text


def test_metadata_of_a_batch_or_of_a_line_filters_a_search(add, found):
    lines = [{"id": "old", "text": "Refund rules", "updated": "2020-05-01"}, {"id": "new", "text": "Refund limits"}]
    add("kb", {"a.jsonl": "\n".join(map(json.dumps, lines))}, metadata={"doc_type": "policy"})
    add("kb", {"faq.md": "Refund questions"}, metadata={"sub_domain": "sales"})
    assert found("kb", "refund", filters=Filters(sub_domain="sales")) == ["faq.md"]
    assert found("kb", "refund", filters=Filters(doc_type="policy", updated_after=date(2021, 1, 1))) == ["new"]


def test_an_earlier_version_can_still_be_searched(add, found):
    first = add("kb", {"a.md": "Refunds take a week."}).version.number
    add("other", {"x.md": "Unrelated."})
    add("kb", {"b.md": "Refunds take a day."})
    before = states()
    last = actions.remove_documents("kb", ["a.md"], actor=REMIT, reason="Out of date").number
    assert [sorted(found("kb", "refunds", as_of)) for as_of in (0, first, last - 1, last, None)] == [
        *([], ["a.md"], ["a.md", "b.md"], ["b.md"], ["b.md"])
    ]
    assert (states(last - 1), states()["other"]) == (before, before["other"])
    assert states()["kb"] != before["kb"]


def test_a_lost_or_damaged_index_is_made_again(add, found, settings):
    add("kb", {"a.md": "Refunds take a week."})
    assert found("kb", "refunds") == ["a.md"]
    shutil.rmtree(settings.REMIT_HOME / "indexes")
    assert found("kb", "refunds") == ["a.md"]
    next((settings.REMIT_HOME / "indexes").glob("*/index.sqlite3")).write_bytes(b"damaged" * 100)
    assert found("kb", "refunds") == ["a.md"]


def test_another_embedding_model_rebuilds_the_index_without_mixing_vectors(add, found, monkeypatch, settings, encoder):
    class Narrower(LocalModels):
        def embed(self, texts):
            return encoder.embed(texts)[:, :100]

        embed_passages = embed

    add("kb", {"a.md": "Refunds take a week.", "b.md": "Refunds need a receipt."})
    assert len(found("kb", "refunds")) == 2
    for module in (search, model_service):
        monkeypatch.setattr(module, "models", lambda: Narrower("narrower"))
    settings.REMIT_INLINE_INDEXING = 1
    with pytest.raises(Unavailable, match="being built"):
        found("kb", "refunds")
    tasks.level_indexes()
    assert len(found("kb", "refunds")) == 2
    assert [len(row.vector) for row in Embedding.objects.filter(model="narrower")] == [200, 200]


def test_an_empty_collection_needs_no_model_and_no_server(found, settings):
    settings.REMIT_MODELS_URL = settings.REMIT_SEARCH_URL = f"http://127.0.0.1:{free_port()}"
    assert found("kb", "refunds") == []


@pytest.mark.server
@pytest.mark.parametrize("engine", ["opensearch", "elasticsearch"])
def test_a_search_server_gives_the_same_results_and_catches_up_after_an_outage(add, found, settings, engine, request):
    url = os.environ.get(f"REMIT_TEST_{engine.upper()}_URL") or pytest.skip(f"No {engine} server is given")
    add("kb", {"a.md": "出库单需要仓库主管审批", "b.md": "Stock issues need approval.", "c.md": "入库单不用审批"})
    embedded = retriever().search(["kb"], "出库单由谁审批")
    settings.REMIT_SEARCH_ENGINE, settings.REMIT_SEARCH_PREFIX = engine, f"remit-test-{uuid.uuid4().hex}"
    settings.REMIT_SEARCH_URL = url
    index = indexes.index_of("kb")
    request.addfinalizer(lambda: index._client.indices.delete(index=index._name))
    assert retriever().search(["kb"], "出库单由谁审批") == embedded

    settings.REMIT_SEARCH_URL = f"http://127.0.0.1:{free_port()}"
    actions.remove_documents("kb", ["a.md"], actor=REMIT, reason="Out of date")
    with pytest.raises(Unavailable, match="search server"):
        found("kb", "审批")
    settings.REMIT_SEARCH_URL = url
    assert sorted(found("kb", "审批")) == ["b.md", "c.md"]
