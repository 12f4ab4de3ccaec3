import threading
import zipfile

import pytest

from tests.fixtures.stack import Install, wait_for
from tests.operations.ledger import ledger

pytestmark = [pytest.mark.slow, pytest.mark.server, pytest.mark.model]


def contents(install, token):
    with install.running(), install.client(token) as api:
        revisions = [(r["number"], r["actor"], r["reason"]) for r in api.get("/revisions?limit=1000").json()["results"]]
        found = api.post("/search", json={"system": "ledger", "query": "出库单由谁审批"}).json()["passages"]
        assert {s["status"] for s in api.get("/sessions?limit=1000").json()["results"]} == {"interrupted"}
        return revisions, [(p["document"], p["text"]) for p in found], api.get("/config").json()


def test_a_backup_taken_under_load_moves_an_install_to_postgresql(install, postgres, tmp_path):
    (tmp_path / "manual.md").write_text("# 出库\n\n出库单需要仓库主管审批。\n\n# Returns\n\nReturns take five days.")
    with ledger() as system, install.running():
        install.publish(system.config.replace("roles: [clerk]", "roles: [clerk], kb_collections: [kb]"))
        install.cli("kb", "add", "kb", tmp_path / "manual.md")
        install.cli("secret", "set", "llm", input="kiwi-2048")
        token = install.json("user", "add", "ed", "--role", "clerk", "--duty", "editor", "--token")["token"]
        api, stop = install.client(token), threading.Event()
        passages = api.post("/search", json={"system": "ledger", "query": "出库单由谁审批"}).json()["passages"]

        def edit():
            while not stop.wait(0.05):
                draft = api.get("/config")
                config = draft.json()
                config["roles"][f"role_{len(config['roles'])}"] = {}
                api.put(
                    "/config?reason=Load", json=config, headers={"If-Match": draft.headers["ETag"]}
                ).raise_for_status()
                api.post("/sessions", json={"task": "post E-1", "url": system.url})

        load = threading.Thread(target=edit)
        load.start()
        wait_for(lambda: api.get("/revisions").json()["count"] > 2)
        install.cli("backup", tmp_path / "backup.zip")
        stop.set()
        load.join()
        before = [(r["number"], r["actor"], r["reason"]) for r in api.get("/revisions?limit=1000").json()["results"]]

    moved = Install(tmp_path / "moved", REMIT_DATABASE_URL=postgres.url)
    (tmp_path / "backup.zip.keys").rename(tmp_path / "kept-apart")
    assert "encryption keys" in moved.cli("restore", tmp_path / "backup.zip", status=1).stderr
    moved.cli("restore", tmp_path / "backup.zip", "--keys", tmp_path / "kept-apart")
    assert "already holds data" in moved.cli("restore", tmp_path / "backup.zip", status=1).stderr

    moved.cli("audit", "verify")
    revisions, found, draft = contents(moved, token)
    assert len(revisions) > 2
    assert revisions == before[-len(revisions) :]
    assert len(draft["roles"]) == len(revisions)  # one for each revision: the draft is of the same moment
    assert found == [(p["document"], p["text"]) for p in passages] != []
    assert {c["check"]: c["detail"] for c in moved.json("doctor")["checks"]}["secrets"] == "1 can be decrypted."
    with zipfile.ZipFile(tmp_path / "backup.zip") as archive:
        assert not any(b"kiwi-2048" in archive.read(name) for name in archive.namelist())


def test_a_log_that_was_restored_on_sqlite_is_still_append_only(install, tmp_path):
    install.cli("user", "add", "ed")
    install.cli("backup", tmp_path / "backup.zip")
    restored = Install(tmp_path / "restored")
    restored.cli("restore", tmp_path / "backup.zip")
    report = restored.json("audit", "verify")
    assert (report["entries"], report["warnings"]) == (3, [])
