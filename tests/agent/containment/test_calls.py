"""What controllers and workflows may send, and what they show to people."""

import json

import pytest

from remit.agent.ports import Halts, Login
from tests.fixtures.model_server import call, click, done
from tests.fixtures.sessions import MemoryHost
from tests.fixtures.sites import Response, redirect

pytestmark = [pytest.mark.browser, pytest.mark.model]
CONFIG = """
business_systems:
  crm:
    roles: [rep]
    url_rules: [url: "CRM"]
    extra_origins: ["CDN"]
    controllers: [browser_core, crm_list, crm_keyed, crm_note]
controllers:
  crm_list: {allowed_business_systems: [crm], side_effects: read_only, http: {path: /list}}
  crm_keyed: {allowed_business_systems: [crm], side_effects: read_only, http: {path: /list, secret: key}}
  crm_note: {allowed_business_systems: [crm], http: {method: POST, path: /note, form: {note: Called}}}
workflows:
  crm_round: {allowed_business_systems: [crm], steps: [call: crm_list, call: crm_note]}
"""
PAGE = """<!doctype html><form method=post action=/note><input name=note value=Called><button>Save</button></form>
<button onclick="fetch('/users', {method: 'POST', body: JSON.stringify({user: {name: 'bo', password: 'fig-77'}})})"
  >Add user</button>"""


@pytest.fixture
def crm(make_site):
    site = make_site({"/": PAGE, "/list": Response("[]", headers={"Content-Type": "application/json"})})
    site.cdn = make_site({"/list": site.pages["/list"]})
    site.config = CONFIG.replace("CRM", site.url).replace("CDN", site.cdn.url)
    return site


async def test_neither_cookies_nor_a_secret_follow_a_call_to_another_origin(crm, agent):
    crm.pages["/list"] = redirect(f"{crm.cdn.url}/list")
    state = {"cookies": [{"name": "sid", "value": "ada", "domain": "127.0.0.1", "path": "/"}]}
    host = MemoryHost(logins={"crm": Login(state=state)}, secrets={"key": "plum-1234"})

    await agent(crm.config, crm.url, call("crm_list"), call("crm_keyed"), done(), host=host)

    def credentials(site):
        return [hit.headers.get("cookie") or hit.headers.get("authorization") for hit in site.received("/list")]

    assert (credentials(crm), credentials(crm.cdn)) == (["sid=ada", "Bearer plum-1234"], [None, None])


async def test_a_write_that_a_controller_made_is_not_made_again_by_clicking_unasked(crm, agent):
    host = await agent(crm.config, crm.url, call("crm_note"), click("Save"), done())

    assert crm.count("/note") == 1
    assert [question.text for question in host.questions] == ["This session has already made this same write."]


@pytest.mark.parametrize(("stopped", "notes"), [("crm_round", 0), ("crm_keyed", 1)])
async def test_a_workflow_that_is_stopped_while_it_runs_takes_no_further_step(crm, agent, stopped, notes):
    host, listing = MemoryHost(), crm.pages["/list"]
    crm.pages["/list"] = lambda hit: setattr(host, "halts", Halts(controllers=frozenset({stopped}))) or listing

    await agent(crm.config, crm.url, call("crm_round"), done(), host=host)

    assert (crm.count("/list"), crm.count("/note")) == (1, notes)


async def test_a_password_inside_an_object_is_kept_out_of_the_question_and_the_trace(crm, agent):
    host = await agent(crm.config, crm.url, click("Add user"), done(), host=MemoryHost([True]))

    assert b"fig-77" in crm.received("/users")[0].body
    assert host.questions[0].values["name"] == "bo"
    assert "fig-77" not in repr([host.questions, host.steps_of("request"), host.traffic])


async def test_a_token_in_local_storage_and_a_secret_saved_with_a_line_end_are_hidden(crm, agent):
    token = "a1b2c3d4e5f6a7b8c9d0"
    items = [{"name": "access_token", "value": token}, {"name": "last_screen", "value": "orders-by-customer"}]
    login = Login(state={"origins": [{"origin": crm.url, "localStorage": items}]})
    echo = json.dumps([token, "plum-1234", "orders-by-customer"])
    crm.pages["/list"] = Response(echo, headers={"Content-Type": "application/json"})
    host = MemoryHost(logins={"crm": login}, secrets={"key": "plum-1234\n"})

    await agent(
        crm.config.replace("secret: key", "secret: key, headers: {X-Key: '{secret}'}"),
        crm.url,
        call("crm_keyed"),
        done(),
        host=host,
    )

    assert host.steps_of("call")[0].output == ["[secret]", "[secret]", "orders-by-customer"]
