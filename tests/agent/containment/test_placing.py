"""Which system a session takes a live page for."""

import time

import pytest

from remit.agent.ports import Failed
from tests.fixtures.model_server import call, click, done
from tests.fixtures.sessions import MemoryHost
from tests.fixtures.sites import Response, redirect

pytestmark = [pytest.mark.browser, pytest.mark.model]
CONFIG = """
business_systems:
  crm:
    roles: [rep]
    url_rules: [{{url: "{url}", regex: '^/app#/crm'}}, {{url: "{url}/legacy", page: {{title: Customers}}}}]
    controllers: [browser_core, crm_note]
    fallback_kb: kb_general
  oa:
    display_name: Office
    roles: [rep]
    url_rules: [{{url: "{url}/oa"}}, {{url: "{url}", regex: '^/app#/oa'}}]
    controllers: [browser_core]
    other_writes: allow
  payroll:
    roles: [clerk]
    url_rules: [{{url: "{url}/payroll"}}]
    controllers: [browser_core]
controllers:
  crm_note:
    description: Adds a note.
    allowed_business_systems: [crm]
    requests: [{{method: POST, path: /legacy/note}}]
    browser: [{{action: goto, value: /legacy/form}}, {{action: click, label: Save}}]
"""
APP = """<!doctype html><a href="#/oa">Fragment</a> <a href="#/crm">Back</a> <a href="#/other">Elsewhere</a>
<button onclick="history.pushState(0, '', '/oa/leave')">Push</button> <a href=/oa/slow>Slow</a>
<button onclick="window.open('/oa/')">Window</button>
<button onclick="window.open('').document.write('<button onclick=window.close()>Pick</button>')">Picker</button>"""


@pytest.fixture
def portal(make_site):
    def slowly(hit):
        time.sleep(1)
        return redirect("/app#/oa")

    form = "<title>Customers</title><form method=post action=/legacy/note><button>Save</button></form>"
    site = make_site({"/app": APP, "/oa/slow": slowly, "/legacy/": form, "/legacy/form": form, "/legacy/note": form})
    site.pages |= {"/oauth": "<form method=post><button>Save</button></form>", "/favicon.ico": Response(status=404)}
    site.config = CONFIG.format(url=site.url)
    return site


def systems(host):
    return [step.system for step in host.steps_of("route")]


async def test_fragments_push_state_slow_redirects_and_popups_are_routed(portal, agent, model_server):
    clicks = ["Fragment", "Back", "Slow", "Back", "Push"]
    host = await agent(portal.config, portal.url + "/app#/crm", *map(click, clicks), done())
    assert (systems(host), host.questions) == (["crm", "oa"] * 3, [])

    host = await agent(portal.config, portal.url + "/app#/crm", click("Window"), done())
    assert systems(host) == ["crm", "oa"]

    host = await agent(portal.config, portal.url + "/app#/crm", click("Picker"), done())
    assert (systems(host), host.questions) == (["crm"], [])
    assert model_server.prompts[-1].page.count("\nTab ") == 2


async def test_an_unknown_page_is_asked_about_and_never_keeps_the_last_system(portal, agent, model_server):
    host = await agent(portal.config, portal.url + "/app#/crm", click("Elsewhere"), call("crm_note"), done())

    assert [(q.kind, q.options) for q in host.questions] == [("system", {"crm": "crm", "oa": "Office"})]
    assert systems(host) == ["crm", None]
    assert host.steps_of("route")[-1].output == {"controllers": [], "collections": ["kb_general"]}
    assert portal.count("/legacy/note") == 0


async def test_the_persons_answer_places_that_page_but_only_in_a_system_that_was_offered(portal, agent):
    host = await agent(portal.config, portal.url + "/oauth", done(), host=MemoryHost(["payroll"]))
    assert (systems(host), portal.count("/oauth")) == ([None], 0)

    host = await agent(portal.config, portal.url + "/oauth", click("Save"), done(), host=MemoryHost(["Office"]))
    assert (systems(host), portal.count("/oauth", "POST")) == (["oa"], 1)


async def test_a_browser_controller_writes_on_a_page_that_only_its_marker_places(portal, agent):
    host = await agent(portal.config, portal.url + "/legacy/", call("crm_note"), done())

    assert (systems(host), portal.count("/legacy/note")) == (["crm"], 1)


@pytest.mark.parametrize(
    "url",
    [
        "http://crm.localhost.other.localhost:PORT/",
        "http://crm.localhost:PORT@localhost:PORT/",
        "http://crm.localhost:OTHER/",
    ],
)
async def test_a_look_alike_address_is_no_system_and_is_never_opened(make_site, agent, url):
    crm, other = make_site(host="crm.localhost"), make_site()
    config = f"business_systems: {{crm: {{roles: [rep], url_rules: [url: '{crm.url}'], controllers: [browser_core]}}}}"

    with pytest.raises(Failed, match="No system has a URL rule"):
        await agent(config, url.replace("PORT", str(crm.server_port)).replace("OTHER", str(other.server_port)), done())
    assert crm.connections + other.connections == 0


@pytest.mark.parametrize("url", ["", "about:blank", "data:text/html,hi"])
async def test_a_blank_page_has_no_system_and_is_no_error(portal, agent, url):
    host = await agent(portal.config, url, done(), host=MemoryHost(["oa"]))

    assert (host.questions[0].kind, systems(host), host.answer.text) == ("system", [None, "oa"], "Done.")
