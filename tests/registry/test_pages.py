import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext

from apps.accounts.vault import set_secret
from apps.audit.actor import REMIT
from apps.registry import actions, serving
from apps.registry.models import TABLES, Controller, Revision

OPENAPI = {
    "openapi": "3.0.0",
    "paths": {
        "/items": {"get": {"operationId": "listItems", "summary": "Lists <b>items</b>"}},
        "/items/reset": {"post": {"operationId": "resetItems"}},
    },
}


def reading_pages():
    urls = ["/admin/config/", "/admin/connect/crm/", "/admin/config/1.yaml", "/admin/config/choices/offers/?q=crm"]
    urls += ["/admin/registry/revision/", "/admin/registry/revision/1/change/"]
    for table in TABLES.values():
        base, row = f"/admin/registry/{table._meta.model_name}/", table.objects.first()
        urls += [base, f"{base}deleted/", row.get_absolute_url(), row.get_absolute_url().replace("change/", "history/")]
        urls.append(f"{base}versions/{table.history.first().pk}/")
    return urls


def test_every_duty_reads_and_only_an_editor_writes(sample, staff, client, make_user):
    mei, ada = staff("mei"), staff("ada", "auditor")
    client.force_login(make_user("li"))
    assert {ada.get(url).status_code for url in reading_pages()} == {200}
    assert {client.get(url).status_code for url in reading_pages()} <= {302, 403}

    writing = ["/admin/connect/", "/admin/config/operations/", "/admin/registry/revision/1/revert/"]
    writing += [f"/admin/registry/{table._meta.model_name}/add/" for table in TABLES.values()]
    writing += ["/admin/registry/role/sales/delete/"]
    assert {mei.get(url).status_code for url in writing} == {200}
    assert {ada.post(url, {"reason": "Why"}).status_code for url in [*writing, "/admin/config/"]} == {403}
    assert ada.open_form("roles", "sales")(display_name="Mine").status_code == 403
    assert staff("lin", systems=["crm"]).open_form("business_systems", "erp")(roles=[]).status_code == 403
    assert Revision.objects.count() == 1


def test_no_page_asks_more_of_the_database_as_the_data_grows(sample, staff, by):
    mei = staff("mei")

    def counts():
        found = {}
        for url in urls:
            mei.get(url)
            with CaptureQueriesContext(connection) as queries:
                mei.get(url)
            found[url] = len(queries)
        return found

    urls = [url for url in reading_pages() if "/controller/" in url or "/system/" in url or "/revision/" in url]
    before = counts()
    for n in range(8):
        parts = {("business_systems", f"s{n}"): {}, ("controllers", f"z{n}"): {"allowed_business_systems": ["crm"]}}
        actions.put_parts(parts | {("controllers", "crm_export"): {"allowed_business_systems": [f"s{n}"]}}, **by)
    assert counts() == before


def test_a_save_needs_a_reason_and_places_its_errors_and_shows_warnings(sample, staff):
    mei = staff("mei")
    save = mei.open_form("business_systems", "erp")
    assert save(reason="", roles=[]).context["form"].errors.keys() == {"reason"}
    assert "URL rules › 1 › Address" in save(url_rules=[{"url": "erp.test"}]).text
    assert Revision.objects.count() == 1

    assert "cross-reference" in mei.get(save(kb_collections=["kb_crm"]).url).text
    assert (
        "breaks its callers"
        in mei.get(mei.open_form("controllers", "crm_search")(parameters={"required": ["x"]}).url).text
    )


def test_adding_never_overwrites(sample, staff, draft):
    add = {"spec": json.dumps({"display_name": "Other"}), "reason": "Why"}
    mei = staff("mei")
    assert "is taken" in mei.post("/admin/registry/role/add/", add | {"key": "sales"}).text
    assert "is not a key" in mei.post("/admin/registry/role/add/", add | {"key": "a/b"}).text
    assert "Other" in mei.post("/admin/registry/role/add/", add | {"key": "role_22"}, follow=True).text
    assert draft().roles["sales"].display_name == "销售"


def test_a_preview_links_only_to_histories_that_exist(sample, staff, sample_text):
    mei, text = staff("mei"), sample_text.replace("  sales: {display_name: 销售}", "  sales: {}\n  intern: {}")
    shown = mei.post("/admin/config/", {"files": SimpleUploadedFile("mine.yaml", text.encode())})
    linked = {part.key: part.history_url in shown.text for part in shown.context["changes"]}
    assert linked == {"sales": True, "intern": False}


def test_a_page_that_refuses_names_the_duty_that_it_needs(sample, staff):
    refused = staff("otto", "auditor").get("/admin/config/operations/")
    assert (refused.status_code, "This needs the duty: Editor." in refused.text) == (403, True)


def test_yaml_is_shown_before_it_replaces_the_draft_that_was_seen(sample, staff, by, draft):
    mei = staff("mei")

    def upload(content):
        return mei.post("/admin/config/", {"files": SimpleUploadedFile("mine.yaml", content)})

    refused = upload(b"rules: {}")
    assert (refused.status_code, "mine.yaml:1" in refused.text) == (400, True)
    text = mei.get("/admin/config/1.yaml").content
    assert "Nothing changed." in upload(text).text

    shown = upload(text.replace(b"display_name: ERP", b"display_name: SAP"))
    assert "from “ERP” to “SAP”" in shown.text
    edit = actions.put_parts({("roles", "x"): {}}, **by)
    confirmation = dict(shown.context["hidden"], reason="Rename")
    assert mei.post("/admin/config/", confirmation).status_code == 409
    actions.revert(edit, **by)
    mei.post("/admin/config/", confirmation)
    assert draft().business_systems["erp"].display_name == "SAP"


def test_only_the_chosen_operations_become_controllers(sample, staff, draft):
    mei, url = staff("mei"), "/admin/config/operations/"
    source = {"system": "erp", "auth": "cookies"}
    assert mei.post(url, source | {"document": SimpleUploadedFile("a.json", b"[]")}).context["refusal"]

    listed = mei.post(url, source | {"document": SimpleUploadedFile("a.json", json.dumps(OPENAPI).encode())})
    assert "Lists &lt;b&gt;items" in listed.text
    mei.post(url, {"reading": listed.context["reading"]["id"], "chosen": "erp_list_items", "reason": "Import"})
    assert draft().business_systems["erp"].controllers == ["erp_list_items", "erp_stock"]
    assert not Controller.objects.filter(key="erp_reset_items").exists()


@pytest.mark.server
def test_a_connection_test_sends_a_stored_secret_only_where_a_release_does(sample, staff, by, model_server):
    set_secret("llm", "stored-key", actor=REMIT)
    actions.put_parts({("models", "default"): model_server.spec | {"api_key_secret": "llm"}}, **by)
    mei, url = staff("mei"), "/admin/config/models/default/test/"
    assert "No release sends" in mei.post(url, follow=True).text
    assert model_server.prompts == []

    mei.post(url, {"api_key": "typed-key"})
    assert "Bearer typed-key" in model_server.prompts[-1].headers.values()
    actions.release(serving.draft_revision(), **by)
    mei.post(url)
    assert "Bearer stored-key" in model_server.prompts[-1].headers.values()
