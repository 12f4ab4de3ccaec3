import re
import shlex
from pathlib import Path

from click.testing import CliRunner

from apps.registry import serving, snapshots
from remit.config_files import load
from remit.policy.schema import Config
from remit_site.cli import main

PAGE = (Path(__file__).parents[2] / "docs" / "configuration.md").read_text("utf-8")


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)


def test_the_examples_import_and_export_without_a_warning(db, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("company").mkdir()
    for number, text in enumerate(blocks("yaml")):
        Path(f"company/{number}.yaml").write_text(text, "utf-8")
    for line in "".join(blocks("sh")).splitlines():
        result = CliRunner().invoke(main, shlex.split(line)[1:])
        assert (result.exit_code, result.stderr) == (0, "")
    assert snapshots.hash_of(load("exported")) == serving.live_revision().content_hash


def test_every_field_of_the_schema_is_named():
    fields = {name for kind in Config.model_json_schema()["$defs"].values() for name in kind.get("properties", ())}
    assert [name for name in sorted(fields) if f"`{name}`" not in PAGE] == []
