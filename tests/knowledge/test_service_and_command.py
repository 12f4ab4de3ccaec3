import subprocess
from contextlib import contextmanager

import numpy as np
import pytest

from remit.errors import Unavailable
from remit.knowledge.models.client import BATCH, ServedModels
from remit.knowledge.models.local import LocalModels
from tests.fixtures.stack import free_port, wait_for

pytestmark = [pytest.mark.model, pytest.mark.server]


@contextmanager
def serving(install, **settings):
    process = subprocess.Popen([*install.program, "serve", "models"], env=install.env | settings)
    try:
        yield
    finally:
        process.kill()
        process.wait()


def answer(models, texts):
    try:
        return models.embed(texts).tolist()
    except Unavailable as error:
        return "does not answer" not in str(error) and str(error)


def test_the_service_needs_no_hub_later_checks_its_callers_and_is_found_again(install, encoder, settings):
    texts = [f"订单 {number}" for number in range(BATCH + 1)]
    expected = encoder.embed(texts)
    LocalModels(encoder.name).load()  # the first use, which may need the hub
    url, no_hub = f"http://127.0.0.1:{free_port()}", f"http://127.0.0.1:{free_port()}"
    served = ServedModels(url, encoder.name, token="right")
    with pytest.raises(Unavailable, match="does not answer"):
        served.embed(texts)
    with serving(install, REMIT_MODELS_URL=url, REMIT_MODELS_BIND=url, REMIT_MODELS_TOKEN="right", HF_ENDPOINT=no_hub):
        assert np.array_equal(wait_for(lambda: answer(served, texts)), expected)
        assert served.embed([]).shape == (0, expected.shape[1])
        assert "REMIT_MODELS_TOKEN" in answer(ServedModels(url, encoder.name, token="wrong"), texts)
        assert "same model settings" in answer(ServedModels(url, "another", token="right"), texts)


@pytest.mark.slow
def test_the_exported_model_agrees_with_sentence_transformers(encoder):
    from sentence_transformers import SentenceTransformer

    texts = ["出库单由谁审批", "Refunds need the sales manager's approval. " * 60, ""]
    stock = SentenceTransformer(encoder.name, device="cpu").encode(texts, normalize_embeddings=True)
    assert (np.sum(stock * encoder.embed(texts), axis=1) > 0.97).all()


@pytest.mark.slow
def test_a_worker_indexes_an_upload_and_a_removal_by_command_reaches_the_web_at_once(install):
    install.publish(
        'business_systems: {erp: {roles: ["*"], url_rules: [{url: "https://erp.test"}], kb_collections: kb}}'
    )
    api = install.add_user("mei", "--duty", "editor")
    install.env.pop("REMIT_MODELS_URL", None)  # so that `remit up` runs its own service

    def documents_found():
        passages = api.post("/search", json={"system": "erp", "query": "出库单由谁审批"}).json()["passages"]
        return [passage["document"] for passage in passages]

    with install.running():
        file = ("rules.txt", "出库单需要仓库主管审批".encode("gbk"))
        upload = api.post("/documents", data={"collection": "kb", "reason": "New"}, files={"files": file}).json()
        wait_for(lambda: api.get(f"/uploads/{upload['id']}").json()["status"] == "done")
        assert documents_found() == ["rules.txt"]
        install.cli("kb", "remove", "kb", "rules.txt")
        assert documents_found() == []


def test_documents_are_added_found_and_removed_from_separate_processes(install):
    (install.home / "rules.jsonl").write_text('{"id": "r1", "title": "Refunds", "text": "They take a week."}\n')
    (install.home / "scan.pdf").write_text("x")
    added = install.json("kb", "add", "kb", "scan.pdf", "rules.jsonl", status=1)
    assert (added["version"], [file["status"] for file in added["files"]]) == (1, ["failed", "indexed"])
    [passage] = install.json("kb", "search", "kb", "refund")["passages"]
    assert (passage["document"], passage["place"]) == ("r1", "Refunds")
    assert install.json("kb", "remove", "kb", "r1")["version"] == 2
    assert install.json("kb", "search", "kb", "refund") == {"passages": []}
