import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from apps.registry import actions, serving
from apps.registry.models import Release
from remit_site.cli import main


@pytest.fixture
def config(db):
    return lambda *words: CliRunner().invoke(main, ["config", *map(str, words)], catch_exceptions=False)


@pytest.fixture
def file(tmp_path, sample_text):
    (tmp_path / "company.yaml").write_text(sample_text, "utf-8")
    return tmp_path / "company.yaml"


def test_check_names_file_and_line_for_errors_and_warnings(config, file):
    assert json.loads(config("check", file, "--json").stdout)["valid"]

    file.write_text("business_systems:\n  crm: {}\n")
    warned = config("check", file)
    assert (warned.exit_code, config("check", file, "--strict").exit_code) == (0, 1)
    assert f"{file}:2: business_systems.crm: It has no URL rule" in warned.stderr

    file.write_text("business_systems:\n  crm: {}\n  crm: {}\n")
    failed = config("check", file, "--json")
    assert (failed.exit_code, json.loads(failed.stdout)["errors"][0]["line"]) == (1, 3)
    assert f"{file}:2" in failed.stderr


def test_check_loads_no_heavy_library(file):
    script = (
        "import sys; from remit_site.cli import main; main(['config', 'check', sys.argv[1]], standalone_mode=False);"
        "print({'django', 'torch', 'sklearn', 'browser_use'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script, file], text=True).endswith("set()\n")


def test_import_publishes_as_unreviewed_and_a_round_trip_changes_nothing(config, file, tmp_path, by):
    assert config("import", file, "-m", "First").exit_code == 0
    assert "Nothing is released" in config("export", tmp_path / "out").stderr

    config("import", file, "-m", "First", "--publish")
    config("export", tmp_path / "out")
    again = json.loads(config("import", tmp_path / "out", "-m", "Again", "--publish", "--json").stdout)
    assert (again["revision"], again["changed"], again["live"]) == (1, False, True)
    assert list(Release.objects.values_list("reviewed", flat=True)) == [False]

    actions.put_parts({("roles", "x"): {}}, **by)
    assert config("import", file, "-m", "Over", "--publish").exit_code == 1
    assert config("import", file, "-m", "Over", "--publish", "--discard-draft").exit_code == 0
    assert serving.live_revision().number == 3


def test_export_removes_its_own_stale_files_and_no_others(config, sample, publish, tmp_path):
    config("export", tmp_path)
    (tmp_path / "notes.md").write_text("Mine")
    (tmp_path / "systems/copy.yaml").write_bytes((tmp_path / "systems/erp.yaml").read_bytes())
    with (tmp_path / "evals/crm.yaml").open("a") as edited:
        edited.write("# My note\n")

    publish("business_systems: {crm: {}}")
    warnings = config("export", tmp_path).stderr
    assert not any((tmp_path / name).exists() for name in ("systems/erp.yaml", "workflows/crm_find.yaml"))
    assert (tmp_path / "notes.md").exists()
    for name in ("systems/copy.yaml", "evals/crm.yaml"):
        assert (tmp_path / name).exists()
        assert name in warnings
    assert config("export", tmp_path / "notes.md").exit_code == 1
