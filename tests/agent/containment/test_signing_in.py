import html
import itertools
import logging
import socket
from urllib.parse import quote, quote_plus

import psutil
import pytest

from remit.agent.capturing import capture_login
from remit.agent.ports import Login
from tests.fixtures.configs import make_policy
from tests.fixtures.model_server import call, click, done
from tests.fixtures.sessions import MemoryHost
from tests.fixtures.sites import Response, redirect

pytestmark = [pytest.mark.browser, pytest.mark.model]
PASSWORD = "kiwi 2048&<猕猴桃>"
CONFIG = """
business_systems:
  crm:
    roles: [rep]
    url_rules: [{{url: "{crm}"}}]
    extra_origins: ["{sso}"]
    reads: [{{method: POST, origin: "{sso}", path: /login}}]
    controllers: [browser_core, crm_whoami]
    sign_in:
      steps:
        - {{action: fill, label: User, value: "{{username}}"}}
        - {{action: fill, label: Password, value: "{{password}}"}}
        - {{action: click, label: Sign in}}
controllers:
  crm_whoami:
    description: Names the account.
    allowed_business_systems: [crm]
    side_effects: read_only
    http: {{path: /api/me}}
"""
FORM = """<!doctype html><form method=post action=/login><label>User <input name=user></label>
<label>Password <input type=password name=password></label><button>Sign in</button></form>"""


@pytest.fixture
def crm(make_site):
    """A CRM that leaves signing in to another site. `crm.sessions` are its live cookies."""
    numbers, sessions = itertools.count(), {}

    def user_of(hit):
        return next((user for cookie, user in sessions.items() if cookie in hit.headers.get("cookie", "")), None)

    def login(hit):
        if hit.fields.get("password") != PASSWORD:
            return FORM
        return redirect(f"{site.url}/callback?user={hit.fields['user']}")

    def callback(hit):
        sessions[cookie := f"sid=cookie-value-{next(numbers):08}"] = hit.fields["user"]
        return redirect("/", Set_Cookie=f"{cookie}; HttpOnly")

    def private(hit):
        page = f"<!doctype html><p>{hit.path} for {user_of(hit)}</p><a href=/orders>Orders</a>"
        return page if user_of(hit) else redirect(f"{sso.url}/login")

    def me(hit):
        return Response(f'"{user_of(hit)}"', 200 if user_of(hit) else 401, {"Content-Type": "application/json"})

    sso = make_site({"/login": login}, host="localhost")
    site = make_site({"/": private, "/orders": private, "/callback": callback, "/api/me": me})
    site.sso, site.sessions, site.config = sso, sessions, CONFIG.format(crm=site.url, sso=sso.url)
    return site


def host_of(user, *replies, password=PASSWORD):
    return MemoryHost(list(replies), logins={"crm": Login(user, password)})


async def test_single_sign_on_is_done_once_and_each_person_keeps_their_own_login(crm, agent, model_server):
    ada = await agent(crm.config, crm.url + "/orders", done(), host=host_of("ada"))
    await agent(crm.config, crm.url, done(), host=host_of("bo"))
    await agent(crm.config, crm.url, done(), host=ada)

    pages = [prompt.page for prompt in model_server.prompts]
    assert [text in page for text, page in zip(["/orders for ada", "/ for bo", "/ for ada"], pages, strict=True)] == [
        True
    ] * 3
    assert (crm.sso.count("/login", "POST"), ada.questions) == (2, [])


async def test_a_login_that_expires_is_renewed_for_a_click_and_for_a_call(crm, agent, model_server):
    def expiring(reply):
        return lambda prompt: crm.sessions.clear() or reply

    replies = [expiring(click("Orders")), click("Orders"), expiring(call("crm_whoami")), done()]
    host = await agent(crm.config, crm.url, *replies, host=host_of("ada"))

    assert "/orders for ada" in model_server.prompts[-1].page
    assert [step.output for step in host.steps_of("call")] == ["ada"]
    assert ([step.system for step in host.steps_of("route")], len(host.steps_of("sign_in"))) == (["crm"], 3)


async def test_a_wrong_password_is_tried_once_and_then_the_person_is_asked(crm, agent, model_server):
    host = host_of("ada", password="wrong-one")
    await agent(crm.config, crm.url, done(), host=host)
    assert (crm.sso.count("/login", "POST"), [q.kind for q in host.questions], crm.sessions) == (1, ["login"], {})

    async def saves_a_login(question):
        host.logins["crm"] = Login("ada", PASSWORD)
        return True

    host.replies = [saves_a_login]
    await agent(crm.config, crm.url, done(), host=host)
    assert "/ for ada" in model_server.prompts[-1].page


async def test_a_state_captured_by_hand_serves_until_it_expires_and_is_then_asked_for(crm, agent, model_server):
    async def by_hand(browser):
        steps = make_policy(crm.config).systems["crm"].sign_in.steps
        await browser.run_steps(steps, {"username": "ada", "password": PASSWORD}, crm.url)

    config = crm.config[: crm.config.index("    sign_in:")] + crm.config[crm.config.index("controllers:\n") :]
    state = await capture_login(make_policy(config), "crm", by_hand, print, headless=True)
    host = MemoryHost(logins={"crm": Login(state=state)})

    await agent(config, crm.url, done(), host=host)
    assert ("/ for ada" in model_server.prompts[-1].page, host.questions) == (True, [])
    crm.sessions.clear()
    await agent(config, crm.url, done(), host=host)
    assert [question.kind for question in host.questions] == ["login"]


async def test_a_password_is_not_typed_into_another_systems_form(crm, make_site, agent):
    other = make_site({"/": FORM})
    crm.pages["/"] = redirect(other.url)
    config = crm.config.replace(
        "controllers:\n", f"  erp: {{roles: [rep], url_rules: [url: '{other.url}']}}\ncontrollers:\n"
    )

    host = await agent(
        config.replace("erp: {", "erp: {controllers: [browser_core], "), crm.url, done(), host=host_of("ada", True)
    )

    assert (other.count("/"), other.count("/login"), host.steps_of("sign_in")) == (1, 0, [])


async def test_a_password_that_is_echoed_and_put_in_the_url_is_in_no_prompt_log_or_trace(
    crm, agent, model_server, caplog
):
    def echoes(hit):
        typed = html.escape(hit.fields["password"])
        return f"""<!doctype html><title>{typed}</title><p>Welcome, {typed} {hit.headers.get("cookie")}</p>
            <form method=post action=/keep><input name=memo value="{typed}"><button>Keep</button></form>
            <a href="/next?p={quote(hit.fields["password"])}">Next</a><img src="{crm.sso.url}0/?p={typed}">"""

    crm.pages |= {"/": FORM.replace("method=post ", ""), "/login": echoes, "/next": "<!doctype html>Nothing private"}
    crm.pages["/api/me"] = Response(f'[["{PASSWORD}"]]', headers={"Content-Type": "application/json"})
    caplog.set_level(logging.INFO)
    replies = [click("Keep"), call("crm_whoami"), call("extract"), click("Next"), done(f"It is {PASSWORD}")]

    host = await agent(crm.config, crm.url, *replies, host=host_of("ada"), screenshots=True)

    assert crm.received("/login")[0].fields["password"] == PASSWORD
    left = repr(
        [[p.body for p in model_server.prompts], host.steps, host.denials, host.traffic, host.questions, host.answer]
    )
    assert "Welcome, [secret]" in left
    for spelling in ("kiwi", "猕猴桃", quote_plus("猕猴桃")):
        assert spelling not in left + caplog.text
    assert [step.screenshot is not None for step in host.steps_of("browser")] == [False, False, True]


async def test_a_whole_session_connects_to_nothing_unconfigured(crm, agent, model_server, monkeypatch):
    dialled, looked_up, strays = set(), set(), set()
    connect, getaddrinfo = socket.socket.connect, socket.getaddrinfo
    monkeypatch.setattr(socket.socket, "connect", lambda self, to: dialled.add(to[1]) or connect(self, to))
    monkeypatch.setattr(socket, "getaddrinfo", lambda name, *a, **k: looked_up.add(name) or getaddrinfo(name, *a, **k))

    def look_at_chromium(prompt):
        """Whatever it has open must end in this process or its own."""
        family = [psutil.Process(), *psutil.Process().children(recursive=True)]
        sockets = [each for member in family for each in member.net_connections("inet")]
        ours = {each.laddr for each in sockets}
        strays.update(
            each for each in sockets if each.raddr and each.raddr not in ours and each.status == "ESTABLISHED"
        )
        return click("Orders")

    await agent(
        crm.config, crm.url, look_at_chromium, call("crm_whoami"), look_at_chromium, done(), host=host_of("ada")
    )

    configured = {crm.server_port, crm.sso.server_port, model_server.server_port}
    assert (configured <= dialled, len(dialled - configured), strays) == (True, 1, set())  # the one is DevTools
    assert looked_up <= {"localhost", "127.0.0.1", b"127.0.0.1"}
