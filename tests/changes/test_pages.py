import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from apps.accounts.actions import change_user, remove_user
from apps.audit.actor import REMIT
from apps.audit.models import Entry
from apps.changes import turns
from apps.registry import actions, serving
from remit.config_files import loads
from tests.fixtures.admin_browser import sign_in
from tests.fixtures.governance import CRM

BACKEND = "django.contrib.auth.backends.ModelBackend"


@pytest.mark.browser
def test_three_people_take_a_change_from_edit_to_rollback(office, live_server, person_page, tmp_path):
    page, url = person_page, live_server.url

    def enter(name, path):
        sign_in(page, url, name)
        page.goto(url + path)

    def press(name):
        with page.expect_navigation():
            page.get_by_role("button", name=name, exact=True).click()

    def look(name):
        page.screenshot(path=tmp_path / f"{name}.png", full_page=True)

    office.session(office.first, "crm_price_adjust", verdict="deny", error="PERMISSION_DENIED")
    wider = office.widen(reason="Managers set prices")
    enter("mei", "/admin/changes/")
    assert "not among its authors" in page.inner_text("#decision")
    assert page.get_by_role("button", name="release").count() == 0
    press("Ask for a review")

    enter("ada", "/admin/")
    page.locator(".r-note").get_by_role("link", name="Review and release").click()
    assert "+ boss" in page.inner_text("#shifts")
    assert "crm_price_adjust" in page.inner_text("#calls")
    look("request")
    page.get_by_label("Reason").fill("Agreed with sales")
    page.get_by_label("Share of people").select_option("10")
    press("Approve and release")
    assert "serving 10%" in page.inner_text("#gradual")
    look("gradual")
    press("Go on to 100%")
    assert serving.live_revision() == wider
    office.session(wider, "crm_price_adjust")
    between = timezone.now()
    press("Roll back to revision 1")
    assert serving.live_revision() == office.first

    enter("otto", "/admin/")
    page.locator("#past").get_by_role("link", name="Who could do what").click()  # one
    page.get_by_role("link", name="crm_price_adjust").click()  # two
    switched_on = page.locator("tr", has_text="Switched on in crm").inner_text()
    assert "mei" in switched_on
    assert "Approved by ada" in switched_on
    assert "Use crm_price_adjust" in page.inner_text("#calls")
    assert "Rollback" in page.locator("tr", has_text="Switched off in crm").inner_text()
    look("story")
    page.goto(f"{url}/admin/access/?at={between:%Y-%m-%dT%H:%M:%S.%f}")
    assert "yes" in page.locator("tr", has_text="crm_price_adjust").inner_text()
    look("access")
    page.goto(f"{url}/admin/releases/")
    assert page.locator(".ch button").count() == 0
    page.goto(f"{url}/admin/audit/entry/")
    for action in ("revision.made", "change.asked", "change.approved", "revision.released", "release.rolled_back"):
        assert action in page.inner_text("#result_list")
    look("log")
    page.get_by_role("link", name="Verify the log").click()
    assert "intact" in page.inner_text("#seal")


def test_an_auditor_reads_everything_and_changes_nothing(office, client, api_as):
    office.release(office.narrow(), office.editor)
    wider, api = office.widen(), api_as(office.auditor)
    client.force_login(office.auditor, BACKEND)
    entries, body = Entry.objects.count(), {"revision": wider.number, "reason": "Mine", "live": 2, "to": 1}
    for path in ("changes", "changes/3", "releases", "releases/current", "audit", "audit/verify"):
        assert api.get(f"/api/v1/{path}").status_code == 200
    for path in ("changes/3/reviews", "revisions/3/revert", "releases", "releases/rollback"):
        assert api.post(f"/api/v1/{path}", body).status_code == 403
    for path in ("changes/", "changes/revert/3/", "releases/", "audit/entry/add/", "audit/entry/1/change/"):
        assert client.post(f"/admin/{path}", body).status_code == 403
    assert Entry.objects.count() == entries


def test_the_api_reviews_releases_and_rolls_back(office, api_as):
    body = {"revision": office.widen().number, "reason": "Ready", "share": 10}
    editor, approver = api_as(office.editor), api_as(office.approver)
    assert {"orders", "crm_price_adjust"} < {row["name"] for row in editor.get("/api/v1/changes").json()["impact"]}
    assert editor.post("/api/v1/releases", body).status_code == 403
    assert approver.post("/api/v1/changes/2/reviews", {"live": 0}).status_code == 409
    assert approver.post("/api/v1/changes/2/reviews").status_code == 201
    for bad in ({"share": 7}, {"revision": 10**30}, {"reason": ""}):
        assert editor.post("/api/v1/releases", body | bad).status_code == 400
    assert editor.post("/api/v1/releases", body).json()["approver"] == "ada"
    assert editor.get("/api/v1/releases/current").json()["gradual"]["share"] == 10
    assert editor.post("/api/v1/releases/rollback", {"reason": "Stop"}).json()["revision"] == 1
    assert editor.get("/api/v1/changes").status_code == 404


def test_a_lone_administrator_makes_the_first_release_with_one_button(make_user, client):
    root = make_user("root", administrator=True)
    client.force_login(root, BACKEND)
    assert "Nothing is waiting" in client.get("/admin/changes/").text
    first = actions.replace_draft(loads(CRM), actor=root.actor, reason="Connect")
    assert "Release without a review" in client.get("/admin/changes/").text
    client.post("/admin/changes/", {"revision": 1, "live": 0, "verb": "override", "reason": "The first release"})
    assert serving.live_revision() == first


def test_the_past_shows_who_held_a_role_and_what_allowed_a_step(office, make_user, client):
    bo = make_user("bo", roles=["boss"])
    office.release(wider := office.widen(), office.approver)
    then = timezone.now().isoformat()
    office.release(later := office.narrow(), office.editor)
    change_user(bo, actor=REMIT, roles=["rep"])
    remove_user(office.editor, actor=REMIT)
    client.force_login(office.auditor, BACKEND)
    assert dict(client.get("/admin/access/", {"at": then}).context["holders"]) == {"boss": ["bo"]}
    assert dict(client.get("/admin/access/").context["holders"]) == {"rep": ["bo"]}
    [(turn, release)] = client.get(f"/admin/access/steps/{office.session(later, 'orders').pk}/").context["origin"]
    assert (turn.revision, turn.revision.actor, release.clearance.approver) == (wider, "mei", "ada")


@pytest.mark.parametrize("path", ["changes/", "releases/", "access/", "access/controllers/find/", "audit/entry/"])
def test_a_pages_queries_do_not_grow(office, client, path):
    def queries(rounds):
        for number in range(rounds * 2):
            revision = office.edit("controllers", "find", allowed_roles=[["boss"], ["rep"]][number % 2])
            office.release(revision, office.approver)
            office.session(revision)
        for number in range(rounds):
            office.edit("roles", f"role{rounds}_{number}", display_name="A role")
        turns.catch_up(100)
        client.get(f"/admin/{path}")
        with CaptureQueriesContext(connection) as captured:
            assert client.get(f"/admin/{path}").status_code == 200
        return len(captured)

    client.force_login(office.approver, BACKEND)
    assert queries(2) == queries(4)
