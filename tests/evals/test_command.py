import json
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

from apps.knowledge.search import Search
from remit.errors import Unavailable
from remit_site.cli import main


def remit_eval(*arguments):
    return CliRunner().invoke(main, ["eval", *map(str, arguments)], catch_exceptions=False)


@pytest.mark.model
def test_a_missed_target_or_a_regression_fails_the_command_only_when_asked(firm, tmp_path):
    strict = ("run", "--fail-on", "target", "--fail-on", "regression")
    assert remit_eval(*strict).exit_code == 0
    firm.change("business_systems", "erp", kb_collections=["kb_crm", "kb_erp"], release=True)

    plain = remit_eval("run", "main", "--json", "--junit", tmp_path / "out/junit.xml")
    result = json.loads(plain.stdout)
    assert (plain.exit_code, result["metrics"]["knowledge_hit_rate"], len(result["cases"])) == (0, 0.5, 8)
    assert ElementTree.parse(tmp_path / "out/junit.xml").getroot().get("failures") == "3"
    assert remit_eval("run", "--fail-on", "target").exit_code == 1
    regressed = remit_eval("run", "--fail-on", "regression")
    assert (regressed.exit_code, "100% → 50% (worse)" in regressed.stdout) == (1, True)
    assert remit_eval(*strict, "--revision", "1").exit_code == 0


@pytest.mark.model
def test_broken_machinery_fails_the_command(firm, monkeypatch):
    def down(*given):
        raise Unavailable("The search server is down.")

    monkeypatch.setattr(Search, "search", down)
    failed = remit_eval("run", "--json")
    assert (failed.exit_code, json.loads(failed.stdout)) == (1, {"error": "The search server is down."})


def test_with_no_cases_every_metric_is_null_and_what_does_not_exist_is_refused(bare_firm):
    assert "No revision is live" in remit_eval("run").stderr
    bare_firm.publish({"roles": {"rep": {}}})
    assert remit_eval("run", "--fail-on", "target").exit_code == 1
    result = json.loads(remit_eval("run", "--json").stdout)
    assert (set(result["metrics"].values()), result["cases"]) == ({None}, [])
    for wrong in (["run", "nope"], ["run", "--revision", "9"], ["import", "missing.csv", "-m", "Why"]):
        assert remit_eval(*wrong).exit_code == 1
