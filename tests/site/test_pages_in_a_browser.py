"""Every kind of page that links lead to in a used demo, in a real browser: in English, in Chinese, dark and narrow."""

import re
from urllib.parse import urlencode, urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.urls import Resolver404, resolve

from scripts import messages
from tests.fixtures.admin_browser import sign_in
from tests.fixtures.stack import wait_for
from tests.site.test_main_job import LOW_STOCK, ROOMS, Demo

pytestmark = [pytest.mark.slow, pytest.mark.server, pytest.mark.browser, pytest.mark.model, pytest.mark.timeout(900)]

AXE = Axe()
LATER_ROWS = "tr:nth-child(n+9), tbody:nth-of-type(n+9)"  # like the first, and slow to check
DOWNLOAD = re.compile(r"\.(csv|xlsx|json|yaml|xml|jpg)$|/original/$|/export/|^/api/|^/static/")
SHARED_BY_PARTS = re.compile(r"(?<=registry/)\w+(?=/.*(delete|history))")
LINKS = "[...document.links].filter(link => link.origin == location.origin).map(link => link.pathname + link.search)"
WORDS = """[
  ...document.body.innerText.split(/[\\n\\t]/),
  ...['title', 'placeholder', 'aria-label', 'alt'].flatMap(
    name => [...document.querySelectorAll(`[${name}]`)].map(element => element.getAttribute(name))),
].map(text => text.trim())"""
OVERFLOWS = "document.documentElement.scrollWidth > innerWidth"


def kind_of(link):
    """Pages that one view serves are one kind."""
    path = urlsplit(link).path
    try:
        return None if DOWNLOAD.search(path) else SHARED_BY_PARTS.sub("", resolve(path).route)
    except Resolver404:
        return path


def crawl(page, url, starts):
    """Opens one page of each kind that can be reached, and yields its link while it is open."""
    queue = list(starts)
    seen = {kind_of(link) for link in starts} | {None}
    for link in queue:
        page.goto(url + link)
        for found in page.evaluate(LINKS):
            if kind_of(found) not in seen:
                seen.add(kind_of(found))
                queue.append(found)
        yield link


def watch(page, url):
    """A list that collects requests to other hosts, and console errors: failed loads and content policy breaches."""
    faults = []

    def logged(message):
        if message.type == "error" and "409 (Conflict)" not in message.text:  # a page that says why it refuses
            faults.append((page.url, message.text))

    page.on("console", logged)
    page.on("request", lambda request: request.url.startswith(url) or faults.append((page.url, request.url)))
    return faults


def barriers(page):
    found = AXE.run(page, {"exclude": [LATER_ROWS]}, options={"resultTypes": ["violations"]}).response["violations"]
    return [
        (page.url, violation["id"], node["html"][:200])
        for violation in found
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"]
    ]


def use(api, systems):
    """Leaves a switch, a cited answer, a refusal, an approved write and a waiting one. Returns their sessions' ids."""
    switched = api.run(LOW_STOCK, systems["ERP"])
    api.post(f"/sessions/{switched['id']}/messages", json={"task": ROOMS}).raise_for_status()
    sessions = [api.settled(switched["id"]), api.run("Who approves a large request?", systems["CRM"])]
    sessions.append(api.run("Refund order SO-1002 for customer C-101", systems["CRM"]))
    approved = api.run("把订单 SO-1001 的价格改成 900", systems["CRM"])
    api.post(f"/sessions/{approved['id']}/reply", json={"approve": True}).raise_for_status()
    sessions += [api.settled(approved["id"]), api.run("把订单 SO-1002 的价格改成 500", systems["CRM"])]
    assert sessions[-1]["status"] == "waiting"
    leave_a_change_waiting(api)
    return [session["id"] for session in sessions]


def leave_a_change_waiting(api):
    draft = api.get("/config")
    config = draft.json()
    config["controllers"]["crm_price_adjust"]["allowed_roles"].append("sales_rep")
    api.put("/config?reason=允许销售改价", json=config, headers={"If-Match": draft.headers["ETag"]}).raise_for_status()
    wait_for(lambda: api.get("/revisions").json()["results"][0]["deltas"], 300)  # until then, pages reload themselves


def choose_chinese_by_keyboard(page, url):
    page.goto(f"{url}/admin/")
    page.get_by_role("button", name="Administrator").press("Enter")
    with page.expect_navigation():
        page.get_by_role("button", name="简体中文").press("Enter")
    assert page.get_by_role("heading", name="仪表盘").is_visible()


def test_every_page_is_sound_accessible_and_translated(tmp_path, person_page):
    page = person_page
    # What Remit records stays in the language of its time, so the install's is Chinese. The browser asks for English.
    with Demo(tmp_path / "home", REMIT_LANGUAGE="zh-hans").running("demo") as demo:
        sessions = use(demo.ready().as_person("admin"), demo.systems)
        faults = watch(page, demo.url)
        page.goto(f"{demo.url}/login/")
        faults += barriers(page)
        sign_in(page, demo.url, "admin", demo.passwords["admin"])
        main = ["/admin/", "/console/", f"/console/{sessions[0]}/", f"/console/{sessions[-1]}/"]

        trial = {"url": demo.systems["ERP"], "request": LOW_STOCK, "roles": "warehouse_clerk"}
        links = []
        for link in crawl(page, demo.url, [*main, f"/admin/try/?{urlencode(trial)}"]):
            links.append(link)
            faults += barriers(page)
        assert len(links) > 60

        choose_chinese_by_keyboard(page, demo.url)
        english = {each.id for each in messages.read() if " " in each.id and messages.translation(each) != each.id}
        for link in links:
            page.goto(demo.url + link)
            faults += [(link, "in English", text) for text in english.intersection(page.evaluate(WORDS))]

        page.emulate_media(color_scheme="dark")
        page.set_viewport_size({"width": 390, "height": 800})
        for link in main:
            page.goto(demo.url + link)
            faults += barriers(page)
            assert not page.evaluate(OVERFLOWS), link

    assert not faults, "\n".join(map(str, faults))
