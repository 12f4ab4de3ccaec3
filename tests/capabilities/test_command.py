import json
from pathlib import Path

import pytest
import yaml
from click.testing import CliRunner

from remit_site.cli import main

PETS = str(Path(__file__).with_name("pets.yaml"))
MIXING = """
import asyncio
current = {}

async def find_record(number, client):
    current["number"] = number
    await client.request({"path": "/api/records/1"})
    return {"number": current["number"], "status": "open"}

async def forgiving(client):
    try:
        await client.request({"path": "/api/records/1"})
    except Exception:
        pass
    return {"number": "R-1", "status": "open"}
"""


def remit(*arguments):
    result = CliRunner().invoke(main, ["controller", *map(str, arguments), "--json"], catch_exceptions=False)
    return result.exit_code, json.loads(result.stdout)


def statuses(config):
    code, report = remit("test", "--config", config)
    return code, {check["name"]: check["status"] for check in report["controllers"]["crm_find_record"]}


@pytest.fixture
def package(tmp_path):
    assert remit("new", tmp_path / "acme-tools", "--system", "crm")[0] == 0
    return tmp_path / "acme-tools"


def changed(package, **fields):
    config = yaml.safe_load((package / "remit.yaml").read_text())
    config["controllers"]["crm_find_record"] |= fields
    (package / "remit.yaml").write_text(yaml.safe_dump(config))
    return package / "remit.yaml"


def test_a_new_package_passes_its_contract_tests_once_it_is_installed(package, install_plugin):
    assert "No installed plugin" in remit("test", "--config", package / "remit.yaml")[1]["error"]
    install_plugin("acme_tools", folder=package / "src")
    code, found = statuses(changed(package, preconditions=["request.user_id == 'mei'"]))
    assert (code, list(found.values())) == (0, ["passed"] * 5)


def test_scaffolding_overwrites_nothing_and_shadows_no_module(package, tmp_path):
    assert "not empty" in remit("new", package)[1]["error"]
    assert remit("new", tmp_path / "json")[0] == 1


@pytest.mark.parametrize(
    ("function", "fault"), [("find_record", "concurrent calls"), ("forgiving", "upstream failure")]
)
def test_contract_tests_catch_shared_state_and_swallowed_failures(package, install_plugin, function, fault):
    install_plugin("faulty", MIXING)
    code, found = statuses(changed(package, module="faulty", function=function))
    assert (code, [name for name, status in found.items() if status == "failed"]) == (1, [fault])


@pytest.mark.django_db
def test_an_import_changes_the_draft_only_when_given_a_reason(publish):
    from apps.registry import serving

    before = publish("business_systems: {shop: {roles: [staff], url_rules: [{url: 'https://shop.test'}]}}")
    assert len(remit("import-openapi", PETS, "--system", "shop")[1]["operations"]) == 4
    assert list(remit("import-openapi", PETS, "--system", "shop", "--only", "pets")[1]["controllers"]) == [
        "shop_list_pets"
    ]
    assert remit("import-openapi", PETS, "--system", "typo", "--all", "-m", "Pets")[0] == 1
    assert serving.draft_revision() == before

    _, report = remit("import-openapi", PETS, "--system", "shop", "--all", "-m", "Pets")
    assert (report["revision"], list(report["skipped"])) == (before.number + 1, ["shop_replace_pet"])
    assert len(serving.policy_of(serving.draft_revision()).systems["shop"].controllers) == 3
    assert serving.live_revision() == before


@pytest.mark.django_db
def test_live_tests_reach_the_real_system_with_reads_and_never_with_writes(publish, make_user, small_site):
    site = small_site({"/read": {"n": 1}, "/write": {}})
    make_user("mei")
    publish(f"""
    business_systems: {{shop: {{roles: [staff], url_rules: [{{url: '{site.url}'}}]}}}}
    controllers:
      read: {{allowed_business_systems: [shop], side_effects: read_only, http: {{path: /read}}}}
      write: {{allowed_business_systems: [shop], http: {{method: POST, path: /write}}}}
    """)
    assert (remit("test")[0], site.requests) == (0, [])
    assert remit("test", "--live", "mei")[0] == 0
    assert {path for _method, path, _fields in site.requests} == {"/read"}
    assert "no account" in remit("test", "--live", "nobody")[1]["error"]


@pytest.mark.django_db
def test_a_live_test_of_the_draft_goes_only_where_a_release_allows(publish, make_user, small_site, tmp_path):
    from apps.registry.actions import replace_draft
    from remit.config_files import loads

    released, other = small_site({"/read": {}, "/new": {}}), small_site({"/read": {}})
    actor = make_user("mei", administrator=True).actor

    def shop(site, path="/read", more=""):
        return f"""
        business_systems: {{shop: {{roles: [staff], url_rules: [{{url: '{site.url}'}}], controllers: [read]}}}}
        controllers:
          read: {{allowed_business_systems: [shop], side_effects: read_only, http: {{path: {path}{more}}}}}
        """

    def tested(text):
        replace_draft(loads(text), actor=actor, reason="An edit")
        return remit("test", "--live", "mei")

    publish(shop(released))
    assert other.url in tested(shop(other))[1]["error"]
    assert released.url in tested(shop(released, more=", secret: llm_key"))[1]["error"]
    unheld = shop(released, more=", secret: llm_key").replace("controllers: [read]", "controllers: []")
    assert released.url in tested(unheld)[1]["error"]
    assert (
        other.url in tested(shop(other).replace("url_rules: [{url", "base_url").replace("'}], c", "', c"))[1]["error"]
    )
    assert released.requests == other.requests == []
    assert (tested(shop(released, "/new"))[0], bool(released.sent("GET", "/new"))) == (0, True)
    (tmp_path / "read.yaml").write_text(shop(other))
    assert (remit("test", "--live", "mei", "--config", tmp_path / "read.yaml")[0], bool(other.requests)) == (0, True)
