import subprocess

import pytest

from tests.fixtures.governance import CRM
from tests.fixtures.stack import Install, wait_for


@pytest.mark.slow
@pytest.mark.server
def test_a_running_install_pushes_a_release_by_itself(tmp_path):
    git = ["git", "--git-dir", str(remote := tmp_path / "remote.git")]
    subprocess.run([*git, "init", "--bare"], check=True)
    install = Install(tmp_path / "home", REMIT_GIT_REMOTE=str(remote))
    (install.home / "crm.yaml").write_text(CRM)
    install.cli("config", "import", "crm.yaml", "-m", "Connect the CRM")
    approver = install.add_user("ada", "--duty", "approver")
    with install.running():
        assert approver.post("/releases", json={"revision": 1, "reason": "Ready"}).status_code == 201
        wait_for(lambda: b"release/1" in subprocess.check_output([*git, "tag"]))
        checked = approver.get("/audit/verify").json()
    assert checked["ok"]
    assert "the Git remote" in [witness["source"] for witness in checked["witnesses"]]
