"""The generated forms, as a person uses them."""

import json
from pathlib import Path

import pytest

import agent_configs
from apps.registry import actions, serving
from apps.registry.models import TABLES, Controller, System
from remit.config_files import load
from tests.fixtures.admin_browser import sign_in

pytestmark = pytest.mark.browser


@pytest.fixture
def page(live_server, person_page, make_user):
    make_user("mei", duties=["editor"])
    sign_in(person_page, live_server.url, "mei")
    person_page.set_default_timeout(15_000)
    person_page.open = lambda path: person_page.goto(live_server.url + path)
    return person_page


def save(page, button="Save"):
    page.get_by_label("Reason for this change").fill("Because")
    with page.expect_navigation():
        page.get_by_role("button", name=button, exact=True).click()


def labelled(page, text):
    return page.get_by_label(text, exact=True)


def test_removing_the_last_role_means_nobody_and_only_the_switch_means_all(page, sample, draft):
    page.open(Controller(key="crm_reprice").get_absolute_url())
    labelled(page, "Remove: sales").click()
    labelled(page, "Remove: Claimed requests 1").click()
    save(page)
    reprice = draft().controllers["crm_reprice"]
    assert (reprice.allowed_roles, reprice.requests) == ([], [])

    page.get_by_role("combobox", name="Allowed roles", exact=True).select_option(label="All of the system's roles")
    save(page)
    reprice = draft().controllers["crm_reprice"]
    assert (reprice.allowed_roles, reprice.requests) == (None, [])


def test_a_system_is_edited_in_place(page, sample, draft):
    page.open("/admin/registry/system/")
    page.get_by_role("switch", name="crm_export").uncheck()
    labelled(page, "Remove: crm_search").click()
    labelled(page, "Add: Mounted collections").fill("kb_general")
    save(page)
    crm = draft().business_systems["crm"]
    assert ("crm_export" in crm.controllers, crm.url_rules[1].only) == (False, [])
    assert (crm.kb_collections, System.history.filter(key="crm").count()) == (["kb_crm", "kb_general"], 2)

    page.get_by_role("navigation", name="Systems").get_by_role("link", name="ERP").click()
    labelled(page, "Address").fill("erp.test")
    save(page)
    assert "is not an address" in page.locator(".cfg-problem").inner_text()
    assert labelled(page, "Address").input_value() == "erp.test"


def test_saving_an_untouched_form_changes_nothing(page, by):
    actions.replace_draft(load(Path(agent_configs.__file__).parent), **by)
    number = {"type": ["integer", "null"], "maximum": 2**63 - 1, "multipleOf": 1.0}
    odd = {"allowed_business_systems": [], "parameters": {"properties": {"n": number, "any": True}}}
    revision = actions.put_parts({("controllers", "odd"): odd}, **by)
    largest = [max(table.objects.all(), key=lambda row: len(row.spec), default=None) for table in TABLES.values()]
    for row in (Controller(key="odd"), *filter(None, largest)):
        page.open(row.get_absolute_url())
        save(page)
        assert page.get_by_text("Nothing changed").is_visible()
    assert serving.draft_revision() == revision


def test_a_system_is_connected_without_typing_json(page, draft):
    page.open("/admin/registry/system/")
    page.locator("#content").get_by_role("link", name="Connect a system").click()
    for label, text in {"Address": "https://desk.test/t?id=1", "Name": "Desk", "Key": "desk"}.items():
        labelled(page, label).fill(text)
    labelled(page, "Roles that may use it").fill("agent，lead")
    save(page, "Continue")

    page.get_by_role("link", name="Describe the sign-in").click()
    labelled(page, "Add: Harmless requests").click()
    labelled(page, "Method").select_option("POST")
    labelled(page, "Path").fill("/rpc")
    labelled(page, "Add: Fields").click()
    labelled(page, "Fields 1: Name").fill("action")
    labelled(page, "Add: Fields 1: Value").click()
    labelled(page, "Fields 1: Value 1").fill("login")
    labelled(page, "Sign-in").check()
    labelled(page, "Add: Steps").click()
    labelled(page, "Value").fill("/login")
    save(page)

    page.get_by_role("link", name="Add a controller").click()
    labelled(page, "Key").fill("desk_ticket")
    labelled(page, "Add: Parameters").click()
    labelled(page, "Parameters 1: Name").fill("id")
    labelled(page, "Parameters 1: Type").select_option("integer")
    labelled(page, "Required").check()
    page.locator(".cfg-item").get_by_text("More").click()
    labelled(page, "Add: Parameters 1: Other rules").click()
    labelled(page, "Parameters 1: Other rules 1: Name").fill("minimum")
    labelled(page, "Parameters 1: Other rules 1: Value: Type").select_option("number")
    labelled(page, "Parameters 1: Other rules 1: Value").fill("1")
    labelled(page, "Kind").select_option(label="HTTP call")
    labelled(page, "Path").fill("/tickets/{id}")
    save(page)

    page.get_by_role("link", name="Add a case").click()
    labelled(page, "Request").fill("Show ticket 7")
    save(page)

    assert page.locator(".guide-done").count() == 5
    assert draft("business_systems", "desk") == {
        "display_name": "Desk",
        "roles": ["agent", "lead"],
        "url_rules": [{"url": "https://desk.test"}],
        "kb_collections": ["kb_desk"],
        "controllers": ["browser_core", "desk_ticket"],
        "reads": [{"method": "POST", "path": "/rpc", "fields": {"action": ["login"]}}],
        "sign_in": {"steps": [{"action": "goto", "value": "/login"}]},
    }
    assert draft("controllers", "desk_ticket") == {
        "allowed_business_systems": ["desk"],
        "parameters": {"type": "object", "properties": {"id": {"type": "integer", "minimum": 1}}, "required": ["id"]},
        "http": {"path": "/tickets/{id}"},
    }
    assert draft().suites["desk"].cases[0].expect.system == "desk"


def test_a_workflow_is_built_from_steps_and_drawn(page, sample, draft):
    page.open("/admin/registry/workflow/add/?system=crm&key=crm_maybe")
    labelled(page, "Add: Steps").click()
    labelled(page, "Kind").select_option(label="If")
    labelled(page, "If").fill("args.wanted")
    labelled(page, "Add: Then").click()
    labelled(page, "Call").fill("crm_s")
    page.locator("datalist option[value=crm_search]").wait_for(state="attached")
    labelled(page, "Call").fill("crm_search")
    save(page)
    assert draft("workflows", "crm_maybe")["steps"] == [{"if": "args.wanted", "then": [{"call": "crm_search"}]}]
    assert page.locator(".flow-if .flow-call").inner_text() == "crm_search"


def test_operations_are_found_ticked_and_then_switched_off_together(page, sample, draft):
    paths = {f"/{name}": {"get": {"operationId": name}} for name in ("itemList", "itemCount", "orderList")}
    document = json.dumps({"openapi": "3.0.0", "paths": paths}).encode()
    page.open("/admin/config/operations/?system=erp")
    page.get_by_label("An OpenAPI").set_input_files({"name": "a.json", "mimeType": "text/plain", "buffer": document})
    page.get_by_role("button", name="List the operations").click()
    labelled(page, "Filter").fill("item")
    page.get_by_label("All that are shown").check()
    save(page, "Import")
    assert draft().business_systems["erp"].controllers == ["erp_item_count", "erp_item_list", "erp_stock"]

    page.open("/admin/registry/controller/?system=erp&q=item")
    page.locator("#action-toggle").check()
    page.locator("select[name=action]").select_option(label="Switch off everywhere")
    page.locator("button[name=index]").click()
    save(page, "Confirm")
    assert (draft().business_systems["erp"].controllers, serving.draft_revision().number) == (["erp_stock"], 3)
