import json
import sqlite3
from contextlib import closing

import pytest


@pytest.mark.slow
def test_the_command_passes_a_whole_log_and_fails_a_cut_one(install):
    for name in ("mei", "ada"):
        install.cli("user", "add", name)
    whole = install.json("audit", "verify")
    assert len(json.loads(install.cli("audit", "export", "--json").stdout)) == whole["entries"]
    with closing(sqlite3.connect(install.home / "remit.sqlite3")) as database:
        database.executescript("DROP TRIGGER audit_entry_no_delete; DELETE FROM audit_entry WHERE number > 1")
    assert "cut off from entry 2" in install.cli("audit", "verify", "--head", whole["head"], status=1).stdout
