import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from apps.knowledge import tasks
from apps.knowledge.models import Batch, Document
from apps.registry import serving
from tests.fixtures.admin_browser import sign_in

pytestmark = pytest.mark.model
DOCUMENTS = "/admin/knowledge/document/"
TRIAL = "/admin/try/?url=https://crm.test/&roles=sales&request=Who approves a refund?"


@pytest.mark.browser
def test_an_editor_uploads_tries_a_question_saves_it_and_removes_the_document(
    transactional_db, three_systems, make_user, live_server, person_page, found
):
    make_user("mei", duties=["editor"])
    page = person_page
    sign_in(page, live_server.url, "mei")
    page.goto(f"{live_server.url}{DOCUMENTS}add/?collection=kb_crm")
    contents = {"refunds.md": b"# Refunds\nThe sales manager approves a <b>refund</b>.", "broken.pdf": b"x"}
    page.get_by_label("Files", exact=True).set_input_files(
        [{"name": n, "mimeType": "", "buffer": b} for n, b in contents.items()]
    )
    page.get_by_label("Reason").fill("New rules")
    assert page.get_by_label("Sub-domain").input_value() == ""
    page.get_by_role("button", name="Upload and index").click()
    page.get_by_text("You can leave this page").wait_for()
    tasks.index_batch(Batch.objects.get().pk)
    page.get_by_text("1 added (refunds.md)").wait_for()
    assert "damaged" in page.get_by_role("row", name="broken.pdf").inner_text()

    page.goto(f"{live_server.url}/admin/try/")
    page.get_by_label("Page address").fill("https://crm.test/orders")
    page.get_by_label("Request").fill("Who approves a refund?")
    page.get_by_label("Sales").check()
    page.get_by_role("button", name="Try it").click()
    assert "approves a <b>refund</b>" in page.inner_text("#passages")
    assert "only for these roles: boss" in page.inner_text("#withheld")
    page.get_by_role("button", name="Save as an eval case").click()
    page.get_by_text("Saved as an eval case").wait_for()
    [case] = serving.policy_of(serving.draft_revision()).config.suites["crm"].cases
    assert (case.roles, case.expect.collections, case.expect.allowed) == (["sales"], ["kb_crm"], ["find"])

    page.goto(f"{live_server.url}{DOCUMENTS}")
    page.get_by_role("link", name="refunds.md").click()
    page.get_by_role("link", name="Remove").click()
    page.get_by_label("Reason").fill("Out of date")
    page.get_by_role("button", name="Remove").click()
    page.get_by_text("1 removed").wait_for()
    assert found("kb_crm", "refund") == []


def test_any_revision_can_be_tried_and_only_an_editor_saves_a_case(three_systems, publish, make_user, client):
    publish("roles: {sales: {}}")
    client.force_login(make_user("ann", duties=["auditor"]))
    assert "No system has a URL rule" in client.get(TRIAL).text
    earlier = f"{TRIAL}&revision={three_systems.number}"
    assert "matches the rule https://crm.test of crm" in client.get(earlier).text
    assert "no revision with this number" in client.get(f"{TRIAL}&revision=99").text
    assert client.post(earlier).status_code == 403
    client.force_login(make_user("jun", roles=["sales"]))
    assert client.get(TRIAL).status_code == 302


def test_an_auditor_sees_documents_and_only_an_editor_removes_them(three_systems, add, make_user, client):
    add("kb_crm", {"a.md": "One", "b.md": "Two", "c.md": "Three"})
    first, second, third = Document.objects.order_by("name")
    removal = {"action": "delete_selected", "_selected_action": [first.pk, second.pk], "reason": "Old"}
    client.force_login(make_user("ann", duties=["auditor"]))
    assert client.get(f"{DOCUMENTS}{first.pk}/original/").getvalue() == b"One"
    refused = [
        client.post(f"{DOCUMENTS}{path}/", removal) for path in ("add", f"{first.pk}/delete", f"{first.pk}/change")
    ]
    assert {answer.status_code for answer in refused} == {403}
    client.force_login(make_user("mei", duties=["editor"]))
    client.post(DOCUMENTS, removal)
    assert list(Document.objects.live()) == [third]


def test_no_page_makes_more_queries_as_documents_are_added(three_systems, add, make_user, client):
    client.force_login(make_user("mei", duties=["editor"]))

    def counts(batch):
        pages = [TRIAL, DOCUMENTS, f"{DOCUMENTS}{Document.objects.live().last().pk}/change/", "/api/v1/documents"]
        pages += [f"/admin/knowledge/{kind}/" for kind in ("batch", "knowledgeversion", f"batch/{batch.pk}/change")]
        pages += [f"/admin/knowledge/knowledgeversion/{batch.version.pk}/change/", "/api/v1/uploads"]
        for page in pages:
            assert client.get(page).status_code == 200
            with CaptureQueriesContext(connection) as queries:
                client.get(page)
            yield len(queries)

    few = list(counts(add("kb_crm", {"first.md": "Refunds"})))
    add("kb_erp", {"other.md": "Stock"})
    assert list(counts(add("kb_crm", {f"{n}.md": f"# A\nRefund {n}\n# B\nMore" for n in range(15)}))) == few
