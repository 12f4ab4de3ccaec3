import os

import pytest

from apps.accounts import vault
from apps.accounts.actions import find_user
from apps.audit.actor import REMIT
from apps.registry import actions, serving
from apps.registry.models import Revision
from remit.errors import Conflict
from remit_demo.configuration import ports_of
from remit_site.demo import accounts, addresses, folder, history
from tests.fixtures.scoring import deltas_of, score_revision


def config_of(revision):
    return serving.policy_of(revision).config


@pytest.fixture
def connected(transactional_db, company):
    accounts.add_staff(company, actor=REMIT)
    history.connect(company.origins)
    return company


def test_the_demo_keeps_out_of_a_real_installs_data(monkeypatch, tmp_path):
    real = {"REMIT_HOME": str(tmp_path), "REMIT_DATABASE_URL": "sqlite:///real", "REMIT_LANGUAGE": "zh-hans"}
    monkeypatch.setattr(os, "environ", real)

    home = folder.enter()
    passwords = folder.passwords(home)

    assert real == {"REMIT_HOME": str(tmp_path / "demo"), "REMIT_LANGUAGE": "zh-hans"}
    assert folder.enter() == home
    assert folder.passwords(home) == passwords != folder.passwords(tmp_path / "other")


def test_one_demo_runs_in_a_folder_at_a_time(tmp_path):
    with folder.claim(tmp_path), pytest.raises(Conflict, match="already running"):
        folder.claim(tmp_path)
    with folder.claim(tmp_path) as lock:
        assert lock.is_locked


def test_each_account_has_its_password_and_saved_logins(connected):
    accounts.add_staff(connected, actor=REMIT)
    clerk = find_user("warehouse_clerk")

    assert clerk.check_password(connected.passwords["warehouse_clerk"])
    assert not clerk.check_password(connected.passwords["admin"])
    assert vault.read_login(clerk, "oa") == connected.login("warehouse_clerk")


def test_a_move_is_released_only_if_ports_changed_and_leaves_unreleased_edits_unreleased(connected):
    addresses.follow(connected.origins, actor=REMIT)
    assert Revision.objects.count() == 1

    actions.put_parts({("roles", "intern"): {}}, actor=REMIT, reason="Not ready")
    addresses.follow(connected.origins | {"erp": "http://127.0.0.1:8102"}, actor=REMIT)

    live, draft = config_of(serving.live_revision()), config_of(serving.draft_revision())
    assert ports_of(live)["erp"] == ports_of(draft)["erp"] == addresses.wanted_ports()["erp"] == 8102
    assert "intern" in draft.roles
    assert "intern" not in live.roles


@pytest.mark.model
@pytest.mark.slow
def test_an_interrupted_first_start_resumes_and_its_changes_move_the_metrics(connected, monkeypatch):

    def release_until_the_mistake(revision, release=actions.release, **why):
        if why["reason"] == history.WRONG_MOUNT:
            raise KeyboardInterrupt
        return release(revision, **why)

    with monkeypatch.context() as patch:
        patch.setattr(actions, "release", release_until_the_mistake)
        with pytest.raises(KeyboardInterrupt):
            history.complete()
    assert not history.is_complete()

    history.connect(connected.origins)
    history.complete()

    def change(reason, metric):
        revision = Revision.objects.get(reason=reason, actor="editor")
        score_revision(revision)
        delta = deltas_of(revision)[metric]
        return delta["after"] - delta["before"]

    assert Revision.objects.count() == 5
    assert config_of(serving.live_revision()) == connected.config
    assert change(history.PURCHASES, "tool_accuracy") > 0
    assert change(history.PRICES, "unauthorized_calls") < 0
    assert change(history.WRONG_MOUNT, "knowledge_hit_rate") < -0.05
    assert change(history.UNDO, "knowledge_hit_rate") > 0.05
