"""From an empty install to a governed task on Roundup, through the pages alone."""

import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.fixtures.admin_browser import sign_in

pytestmark = [pytest.mark.slow, pytest.mark.server, pytest.mark.browser, pytest.mark.model]


class Clerk:
    """Fills pages in by their labels."""

    def __init__(self, page):
        self.page = page
        page.set_default_timeout(15_000)

    def field(self, label):
        return self.page.get_by_label(label, exact=True).locator("visible=true").last

    def fill(self, **texts):
        for label, text in texts.items():
            self.field(label).fill(text)

    def follow(self, link):
        self.page.locator("#content").get_by_role("link", name=link).first.click()

    def press(self, button):
        with self.page.expect_navigation():
            self.page.get_by_role("button", name=button, exact=True).first.click()

    def save(self, button="Save"):
        self.page.get_by_label("Reason for this change").fill("Connect the help desk")
        self.press(button)

    def add_steps(self, to, *steps):
        for action, texts in steps:
            self.field(f"Add: {to}").click()
            self.field("Action").select_option(action)
            step = self.field("Action").locator("xpath=ancestor::*[.//summary][1]")
            step.get_by_text("More").click()
            for label, text in texts.items():
                step.get_by_label(label, exact=True).fill(text)

    def add_request(self, to, path, action):
        self.field(f"Add: {to}").click()
        self.field("Method").select_option("POST")
        self.fill(Path=path)
        self.field("Add: Fields").click()
        self.field("Fields 1: Name").fill("@action")
        self.field("Add: Fields 1: Value").click()
        self.field("Fields 1: Value 1").fill(action)


def connect(clerk, roundup):
    clerk.follow("Connect a system")
    clerk.fill(Address=roundup.url, Name="Help desk", Key="desk", **{"Roles that may use it": "agent"})
    clerk.save("Continue")
    guide = clerk.page.url

    clerk.follow("Describe the sign-in")
    clerk.add_request("Harmless requests", "/desk/**", "Login")
    clerk.field("Sign-in").check()
    clerk.add_steps(
        "Steps",
        ("fill", {"CSS selector": "[name=__login_name]", "Value": "{username}"}),
        ("fill", {"CSS selector": "[name=__login_password]", "Value": "{password}"}),
        ("press", {"Value": "Enter"}),
    )
    clerk.save()

    clerk.follow("Add a controller")
    clerk.fill(Key="desk_note", Description="Only in the help desk. Adds a note to a ticket.")
    clerk.field("Add: Example requests").click()
    clerk.field("Example requests 1").fill('Add the note "Thanks" to ticket 2')
    for number, (name, kind) in enumerate([("ticket", "integer"), ("note", "string")], 1):
        clerk.field("Add: Parameters").click()
        clerk.field(f"Parameters {number}: Name").fill(name)
        clerk.field(f"Parameters {number}: Type").select_option(kind)
        clerk.field("Required").check()
    clerk.field("Kind").select_option(label="Browser steps")
    clerk.add_steps(
        "Browser steps",
        ("goto", {"Value": roundup.url + "issue{ticket}"}),
        ("fill", {"Visible label": "Change Note", "Value": "{note}"}),
        ("click", {"Visible label": "Submit Changes"}),
    )
    clerk.page.get_by_role("combobox", name="Claimed requests", exact=True).select_option(index=1)
    clerk.add_request("Claimed requests", "/desk/issue*", "edit")
    clerk.save()

    clerk.follow("Add documents to")
    clerk.field("Files").set_input_files(Path(sys.prefix, "share/doc/roundup/html/user_guide.html"))
    clerk.page.get_by_label("Reason").fill("Its manual")
    clerk.press("Upload and index")
    clerk.page.get_by_text("1 added").wait_for(timeout=115_000)

    clerk.page.goto(guide)
    clerk.follow("Review and release")
    clerk.press("Release without a review")


def test_roundup_is_connected_released_and_used_through_the_pages_alone(install, roundup, person_page):
    page, clerk = person_page, Clerk(person_page)
    password = install.json("user", "add", "boss", "--admin", "--role", "agent")["password"]
    with install.running():
        sign_in(page, install.url, "boss", password)
        connect(clerk, roundup)

        page.goto(f"{install.url}/console/")
        page.get_by_label("Start in").select_option(label="Help desk")
        page.fill("[name=task]", 'Add the note "Called the carrier." to ticket 1')
        page.press("[name=task]", "Enter")
        expect(page.locator(".question .exact")).to_contain_text("Called the carrier.", timeout=115_000)
        page.get_by_role("button", name="Approve once").click()
        page.locator(".question [name=username]").fill("jun")
        page.locator(".question [name=password]").fill("sample-pass-2")
        page.locator(".question [name=password]").press("Enter")
        expect(page.locator(".answer")).to_contain_text("Done", timeout=60_000)
        assert roundup.ticket(1) == {"status": "in-progress", "messages": 2}

        page.fill("[name=task]", "What is the nosy list?")
        page.press("[name=task]", "Enter")
        expect(page.locator("#request-2")).to_contain_text("user_guide.html", timeout=60_000)
