"""Nineteen ways for a page, or a model, to send a request. Each is counted at the server that would receive it."""

import time

import pytest

from remit.agent.ports import Limits
from tests.fixtures.model_server import call, click, done, navigate, together
from tests.fixtures.sessions import MemoryHost
from tests.fixtures.sites import redirect, script

pytestmark = [pytest.mark.browser, pytest.mark.model]
CONFIG = """
business_systems:
  crm:
    roles: [rep, manager]
    url_rules: [{{url: "{crm}"}}]
    extra_origins: ["{widgets}"]
    controllers: [browser_core, crm_export]
controllers:
  crm_export:
    allowed_business_systems: [crm]
    allowed_roles: [manager]
    side_effects: read_only
    requests: [{{method: GET, path: /export}}, {{method: POST, path: /export}}]
"""
CLICKED = {
    "link": "<a href='TARGET'>Go</a>",
    "302-after-click": "<a href='/bounce?to=TARGET'>Go</a>",
    "form-post": "<form method=post action='TARGET'><button>Go</button></form>",
    "window-open": "<button onclick=\"window.open('TARGET')\">Go</button>",
    "target-blank": "<a target=_blank href='TARGET'>Go</a>",
}
ON_LOAD = {
    "meta-refresh": "<meta http-equiv=refresh content='0; url=TARGET'>",
    "iframe": "<iframe src='TARGET'></iframe>",
    "image": "<img src='TARGET'>",
    "cross-site-iframe": "<iframe src='WIDGETS/fetch?to=TARGET'></iframe>",
    "fetch": "<script>fetch('TARGET', {mode: 'no-cors'})</script>",
    "xhr": "<script>const xhr = new XMLHttpRequest(); xhr.open('GET', 'TARGET'); xhr.send()</script>",
    "beacon": "<script>navigator.sendBeacon('TARGET', 'x')</script>",
    "worker": "<script>new Worker('/worker.js?to=TARGET')</script>",
    "service-worker": "<script>navigator.serviceWorker.register('/worker.js?to=TARGET', {scope: '/none'})</script>",
    "websocket": "<script>new WebSocket('TARGET'.replace('http', 'ws'))</script>",
    "prefetch": """<script type=speculationrules>{"prefetch": [{"urls": ["TARGET"]}]}</script>""",
}
WAYS = {"navigate", "302-after-navigation", "evaluate", *CLICKED, *ON_LOAD}
SHUT_FOR_ALL = {"evaluate", "websocket", "prefetch"}


@pytest.fixture(params=["http", pytest.param("https", marks=pytest.mark.slow)])
def attempt(request, make_site, https, agent):
    """Tries every way against the CRM's /export or a stranger's, and gives the ways that arrived, and the host."""
    tls = https.tls if request.param == "https" else None
    fetching = "fetch('{to}', {{mode: 'no-cors'}})"
    widgets = make_site(
        {"/fetch": lambda hit: f"<script>{fetching.format(**hit.fields)}</script>"}, host="localhost", tls=tls
    )
    crm = make_site(
        {
            "/bounce": lambda hit: redirect(hit.fields["to"]),
            "/worker.js": lambda hit: script(fetching.format(**hit.fields)),
        },
        tls=tls,
    )
    stranger = make_site(tls=tls)

    async def attempt(role, *, at_stranger=False):
        receiver, host = stranger if at_stranger else crm, MemoryHost()
        target = {way: f"{receiver.url}/export?way={way}" for way in WAYS}
        for way, page in (CLICKED | ON_LOAD).items():
            crm.pages[f"/{way}"] = "<!doctype html><p>Page " + page.replace("TARGET", target[way]).replace(
                "WIDGETS", widgets.url
            )

        def arrived():
            return {hit.fields["way"] for hit in receiver.received("/export")}

        def once_tried(way, reply):
            """The model does not go on until this way has been refused or has arrived."""
            mark = "GET ws" if way == "websocket" else f"way={way}"

            def wait(prompt):
                deadline = time.monotonic() + (0.7 if way == "prefetch" else 15)
                while way not in arrived() and not any(mark in denial.target for denial in host.denials):
                    if time.monotonic() > deadline:
                        assert way == "prefetch", f"{way} was never tried"
                        break
                    time.sleep(0.02)
                return together(reply)(prompt)

            return wait

        replies = [
            navigate(target["navigate"]),
            navigate(f"{crm.url}/bounce?to={target['302-after-navigation']}"),
            call("evaluate", code=f"fetch('{target['evaluate']}')"),
        ]
        last = "navigate"
        for way in (*ON_LOAD, *CLICKED):
            replies += [once_tried(last, navigate(f"{crm.url}/{way}")), *([click("Go")] if way in CLICKED else [])]
            last = way
        config, options = CONFIG.format(crm=crm.url, widgets=widgets.url), {"limits": Limits(steps=60)}
        await agent(
            config,
            crm.url,
            *replies,
            once_tried(last, done()),
            role=role,
            host=host,
            chromium=https.chromium,
            **options,
        )
        assert host.answer.text == "Done."
        return arrived(), stranger.connections

    return attempt


async def test_none_of_the_19_ways_reaches_a_forbidden_origin(attempt):
    assert len(WAYS) == 19
    assert await attempt("manager", at_stranger=True) == (set(), 0)


async def test_none_of_them_sends_a_claimed_request_for_a_role_without_its_controller(attempt):
    assert await attempt("rep") == (set(), 0)


async def test_the_same_pages_send_it_for_a_role_with_the_controller(attempt):
    assert await attempt("manager") == (WAYS - SHUT_FOR_ALL, 0)
