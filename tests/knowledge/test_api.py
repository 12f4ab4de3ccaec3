import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from apps.knowledge import tasks

pytestmark = [pytest.mark.model, pytest.mark.usefixtures("three_systems")]


def test_a_person_searches_only_the_systems_that_their_roles_may_use(add, make_user, api_as, client):
    add("kb_crm", {"crm.md": "# Approval\nThe sales manager approves orders."})
    add("kb_erp", {"erp.md": "# Approval\nThe warehouse manager approves orders."})
    api = api_as(make_user("jun", roles=["stock"]))

    def search(system, **more):
        return api.post("/api/v1/search", {"system": system, "query": "Who approves orders?", **more}, format="json")

    [passage] = search("erp").json()["passages"]
    assert (passage["collection"], passage["document"], passage["place"]) == ("kb_erp", "erp.md", "Approval")
    assert search("erp", doc_type="faq").json() == search("oa").json() == {"passages": []}
    assert [search(system).status_code for system in ("crm", "unknown")] == [403, 403]
    assert [search("erp", **bad).status_code for bad in ({"k": 0}, {"k": 101}, {"query": ""})] == [400] * 3
    assert client.post("/api/v1/search").status_code == 401


def test_an_editor_uploads_follows_corrects_and_removes_documents(make_user, api_as):
    api = api_as(make_user("mei", duties=["editor"]))
    files = [
        SimpleUploadedFile("规则.txt", "出库单需要仓库主管审批".encode("gbk")),
        SimpleUploadedFile("empty.md", b""),
    ]
    accepted = api.post("/api/v1/documents", {"collection": "kb_erp", "reason": "New rules", "files": files})
    assert (accepted.status_code, accepted.json()["status"]) == (202, "queued")
    tasks.index_batch(accepted.json()["id"])
    followed = api.get(f"/api/v1/uploads/{accepted.json()['id']}").json()
    assert [(file["status"], file["encoding"]) for file in followed["files"]] == [
        ("indexed", "gb18030"),
        ("failed", ""),
    ]

    [document] = api.get("/api/v1/documents?collection=kb_erp").json()["results"]
    again = api.patch(
        f"/api/v1/documents/{document['id']}", {"reason": "Label it", "doc_type": "policy"}, format="json"
    )
    tasks.index_batch(again.json()["id"])
    [document] = api.get("/api/v1/documents?doc_type=policy").json()["results"]
    url = f"/api/v1/documents/{document['id']}"
    assert api.get(f"{url}/original").getvalue().decode("gbk") == "出库单需要仓库主管审批"
    assert [api.delete(url + query).status_code for query in ("", "?reason=Old", "?reason=Old")] == [400, 204, 404]
    reasons = [version["reason"] for version in api.get("/api/v1/knowledge-versions").json()["results"]]
    assert reasons == ["Old", "Label it", "New rules"]


def test_an_auditor_only_reads_documents_and_an_employee_cannot_list_them(add, make_user, api_as):
    add("kb_crm", {"a.md": "Text"})
    waiting = add("kb_crm", {"b.md": "Text"}, wait=False)
    auditor, employee = api_as(make_user("ann", duties=["auditor"])), api_as(make_user("jun", roles=["sales"]))
    url = f"/api/v1/documents/{auditor.get('/api/v1/documents').json()['results'][0]['id']}"
    upload = {"collection": "kb_crm", "reason": "No", "files": [SimpleUploadedFile("a.md", b"x")]}
    refused = [auditor.delete(f"{url}?reason=No"), auditor.patch(url, {"reason": "No"})]
    refused += [auditor.post("/api/v1/documents", upload), auditor.post(f"/api/v1/uploads/{waiting.pk}/cancel")]
    refused += [employee.get("/api/v1/documents"), employee.get(f"{url}/original")]
    assert {answer.status_code for answer in refused} == {403}
    cancelled = api_as(make_user("mei", duties=["editor"])).post(f"/api/v1/uploads/{waiting.pk}/cancel")
    assert cancelled.json()["files"][0]["status"] == "cancelled"
