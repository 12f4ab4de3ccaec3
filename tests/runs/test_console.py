"""The console in a real browser, with real sessions behind it."""

import pytest
from playwright.sync_api import expect

from tests.fixtures.admin_browser import sign_in

pytestmark = [pytest.mark.browser, pytest.mark.model]
expect.set_options(timeout=60_000)


def test_an_employee_runs_a_task_approves_a_write_and_follows_up(
    live_server, workers, mei, shop, person_page, monkeypatch
):
    monkeypatch.setattr("apps.runs.actions.sessions.wake", workers.wake)
    page = person_page

    def ask(task):
        page.fill("[name=task]", task)
        with page.expect_navigation():
            page.press("[name=task]", "Enter")

    sign_in(page, live_server.url, "mei")
    page.get_by_label("Start in").select_option(label="Shop")
    ask("read the board")
    expect(page.locator(".answer")).to_have_text("1")
    expect(page.locator("#remit")).to_contain_text("shop_order")
    expect(page.locator("#screen img")).not_to_have_js_property("naturalWidth", 0)

    ask("order tea")
    expect(page.locator(".question .exact")).to_contain_text("tea")
    assert shop.sent("POST", "/order") == []
    page.get_by_role("button", name="Approve once").click()
    expect(page.locator(".answer")).to_have_count(2)
    assert shop.sent("POST", "/order") == [{"item": "tea"}]

    ask("In the Depot, list the vans")
    expect(page.locator(".switched")).to_have_text("Switched to Depot")
    expect(page.locator("#remit")).not_to_contain_text("shop_order")
    with page.expect_download() as download:
        page.locator("#request-3").get_by_role("link", name="Download CSV").click()
    assert download.value.path().read_text("utf-8-sig").split() == ["van", "V1"]

    page.get_by_role("button", name="Yes").click()
    expect(page.get_by_role("button", name="Yes")).to_have_attribute("aria-pressed", "true")
    assert mei.sessions.get().helpful is True


def test_a_request_for_approval_arrives_in_an_open_inbox(live_server, workers, mei, shop, make_user, person_page):
    make_user("boss", roles=["manager"])
    sign_in(person_page, live_server.url, "boss")
    person_page.get_by_role("link", name="Inbox").click()
    expect(person_page.get_by_text("Nothing is waiting for you.")).to_be_visible()

    session = workers.start(mei, "refund tea", shop.url)
    with person_page.expect_navigation():
        person_page.get_by_role("button", name="Approve once").click()

    assert workers.settle(session).outcome == "answered"
    assert shop.sent("POST", "/refund") == [{"item": "tea"}]
