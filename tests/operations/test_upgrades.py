"""What a release stored opens whole in every later one. `released/` has a small data folder and backup of each.

To add a release's: `python -m tests.operations.test_upgrades`. Never change one that is there.
"""

import json
import tarfile
import tempfile
from importlib.metadata import version
from pathlib import Path

import pytest

from tests.fixtures.stack import Install, wait_for
from tests.operations.ledger import ledger

RELEASED = Path(__file__).with_name("released")
SUITE = """
suites:
  main: {cases: [{key: posts, request: post E-9, url: 'ORIGIN', roles: [clerk], expect: {path: [ledger_post]}}]}
"""
KEPT = ("remit.sqlite3*", "*.key*", "files", "indexes", "config.git", "backup.zip", "exported", "seen.json")


def seen(api):
    """What people can read of it. A later release may add fields, so they are named."""

    def rows(path, *fields):
        return [[row[name] for name in fields] for row in api.get(path).raise_for_status().json()["results"]]

    session = api.get(f"/sessions/{rows('/sessions', 'id')[0][0]}").json()
    passages = api.post("/search", json={"system": "ledger", "query": "凭证由谁审批"}).json()["passages"]
    return {
        "config": api.get("/config").json(),
        "revisions": rows("/revisions", "number", "actor", "reason", "content_hash"),
        "people": rows("/people", "name", "roles", "duties"),
        "secrets": rows("/secrets", "name"),
        "session": [session["status"], session["answer"], [step["kind"] for step in session["steps"]]],
        "passages": [[passage["document"], passage["text"]] for passage in passages],
    }


@pytest.mark.slow
@pytest.mark.server
@pytest.mark.model
@pytest.mark.parametrize("archive", sorted(RELEASED.glob("*.tar.xz")), ids=lambda path: path.name)
def test_a_released_data_folder_backup_and_export_open_whole(archive, install, tmp_path):
    with tarfile.open(archive) as folder:
        folder.extractall(install.home, filter="data")
    then = json.loads((install.home / "seen.json").read_text())
    with install.running(), install.client(then.pop("token")) as api:
        assert seen(api) == then
        assert api.get("/revisions").json()["results"][0]["deltas"]["tool_accuracy"]["after"] == 1
    install.cli("audit", "verify")

    restored = Install(tmp_path / "restored")
    restored.cli("restore", install.home / "backup.zip")
    imported = restored.json("config", "import", install.home / "exported", "-m", "The same again")
    assert imported["content_hash"] == then["revisions"][0][3]


def store(install, system):
    config = system.config + SUITE.replace("ORIGIN", system.url)
    install.publish(config)
    install.publish(config.replace("roles: [clerk], url_rules", "roles: [clerk], kb_collections: [kb], url_rules"))
    (install.home / "manual.md").write_text("# 凭证\n\n凭证由财务主管审批。")
    install.cli("kb", "add", "kb", "manual.md")
    install.cli("secret", "set", "key", input="made-up")
    token = install.json("user", "add", "clerk", "--role", "clerk", "--duty", "editor", "--token")["token"]
    with install.running(), install.client(token) as api:
        session = api.run("post E-1", system.url)["id"]
        api.post(f"/sessions/{session}/reply", json={"approve": True})
        wait_for(lambda: api.get(f"/sessions/{session}").json()["status"] == "done")
        wait_for(lambda: api.get("/revisions").json()["results"][0]["deltas"])
        (install.home / "seen.json").write_text(json.dumps(seen(api) | {"token": token}))
    install.cli("audit", "mirror")
    install.cli("config", "export", "exported")
    install.cli("backup", "backup.zip")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home, ledger() as running:
        import tests.settings  # noqa: F401  (chooses the tests' models)

        store(Install(home, LOGNAME="operator"), running)
        with tarfile.open(RELEASED / f"{version('remit')}.tar.xz", "x:xz") as made:
            for path in sorted({path for pattern in KEPT for path in Path(home).glob(pattern)}):
                made.add(path, path.name)
