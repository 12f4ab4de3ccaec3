import json

import pytest
from click.testing import CliRunner

from apps.accounts import vault
from remit_site.cli import main

STATE = {"cookies": [{"name": "sid", "value": "1", "domain": host} for host in ("crm.test", "bank.test")]}


@pytest.fixture
def login(publish, make_user, tmp_path):
    publish("business_systems: {crm: {roles: [rep], url_rules: [url: 'https://crm.test']}}")

    def login(person, content):
        (tmp_path / "state.json").write_text(content)
        words = ["login", "crm", "--as", person, "--state", str(tmp_path / "state.json"), "--json"]
        return CliRunner().invoke(main, words, catch_exceptions=False)

    return login


def test_a_state_is_saved_for_someone_who_may_use_the_system_and_without_other_sites_cookies(login, make_user):
    ada, bo = make_user("ada", roles=["rep"]), make_user("bo")

    assert (login("bo", json.dumps(STATE)).exit_code, login("ada", "{").exit_code) == (1, 1)
    assert (vault.read_login(bo, "crm"), vault.read_login(ada, "crm")) == (None, None)

    assert json.loads(login("ada", json.dumps(STATE)).stdout) == {"person": "ada", "system": "crm"}
    assert [cookie["domain"] for cookie in vault.read_login(ada, "crm").state["cookies"]] == ["crm.test"]
