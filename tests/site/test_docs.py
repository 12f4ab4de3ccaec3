"""The manual says what the product does."""

import json
import re
import subprocess
from pathlib import Path

import click
import pytest
import yaml

from remit.policy.schema import SECTIONS
from remit_site.cli import main

ROOT = Path(__file__).parents[2]
PAGES = {path: path.read_text("utf-8") for path in (*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"))}
MANUAL = "\n".join(PAGES.values())


def blocks(text, language):
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def commands(group=main, name="remit"):
    for child in group.list_commands(None):
        command = group.get_command(None, child)
        yield from commands(command, f"{name} {child}") if isinstance(command, click.Group) else [f"{name} {child}"]


def test_every_link_leads_somewhere_and_every_page_is_listed():
    for path, text in PAGES.items():
        for link in re.findall(r"\]\((?!https?:)([^)#]+)", text):
            assert (path.parent / link).exists(), f"{path.name}: {link}"
    for readme in ("README.md", "README.zh.md"):
        assert [path.name for path in ROOT.glob("docs/*.md") if f"docs/{path.name}" not in PAGES[ROOT / readme]] == []


def test_every_command_setting_and_endpoint_is_named(db, client):
    assert [name for name in commands() if f"`{name}" not in PAGES[ROOT / "docs/cli.md"]] == []
    source = "".join(path.read_text() for path in (ROOT / "platform/remit_site/settings").glob("*.py"))
    assert [name for name in re.findall(r'env\.\w+\(\s*"(\w+)"', source) if f"`{name}`" not in MANUAL] == []
    paths = client.get("/api/v1/schema?format=json").json()["paths"]
    assert {name for path in paths if f"`{(name := path.split('/')[3])}`" not in PAGES[ROOT / "docs/api.md"]} == set()


def test_every_configuration_example_fits_the_schema():
    examples = [block for text in PAGES.values() for block in blocks(text, "yaml")]
    for block in examples:
        data = yaml.safe_load(block)
        if "browser" in data:  # one field of a controller
            data = {"controllers": {"any": data | {"allowed_business_systems": []}}}
        for section, parts in data.items():
            for part in parts.values():
                SECTIONS[section].model_validate(part)
    assert len(examples) > 10


@pytest.mark.slow
@pytest.mark.server
@pytest.mark.model
def test_the_engineers_walk_through_runs_as_written(install):
    page = PAGES[ROOT / "docs/for-engineers.md"]
    (install.home / "crm.yaml").write_text(blocks(page, "yaml")[0], "utf-8")
    script = "".join(blocks(page, "sh")).replace("http://127.0.0.1:8000", install.url)
    env = install.env | {"PATH": f"{Path(install.program[0]).parent}:{install.env['PATH']}"}
    with install.running():
        done = subprocess.run(["sh", "-ec", script], cwd=install.home, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    answer, shown = json.loads(done.stdout.splitlines()[-1]), json.loads(blocks(page, "json")[0])
    assert {key: answer[key] for key in shown} == shown
