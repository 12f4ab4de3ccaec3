import time

import pytest

from remit.agent.ports import Login
from remit.request_id import request_id
from tests.capabilities.shop import calls, shop

pytestmark = pytest.mark.model
ID = "parameters: {properties: {id: {type: string}}, required: [id]}"


@pytest.mark.parametrize(
    ("page", "code"),
    [
        ((422, {}, "Bad id"), "INVALID_PARAM"),
        ((403, {}, ""), "PERMISSION_DENIED"),
        ("<form><input type=password></form>", "PERMISSION_DENIED"),
        ((404, {}, ""), "NOT_FOUND"),
        (lambda _fields: time.sleep(2) or {}, "UPSTREAM_TIMEOUT"),
        ((500, {}, ""), "UPSTREAM_ERROR"),
        ((200, {"Content-Type": "application/json"}, "{oops"), "UPSTREAM_ERROR"),
        ({"total": "many"}, "UPSTREAM_ERROR"),
        ((302, {"Location": "/it"}, ""), "UPSTREAM_ERROR"),
        ((429, {}, ""), "RATE_LIMITED"),
        ({"total": 0}, "NOT_FOUND"),
        ({"total": 3}, ""),
    ],
)
async def test_every_failure_has_one_of_the_six_codes(small_site, converse, page, code):
    site = small_site({"/it": page})
    contract = "output_schema: {properties: {total: {type: integer}}}, fails_when: {NOT_FOUND: 'result.total == 0'}"
    limit = 200 if code == "UPSTREAM_TIMEOUT" else 30_000
    policy = shop(site.url, f"get: {{timeout_ms: {limit}, http: {{path: /it}}, {contract}}}")
    answer, host = await converse(policy, site.url, "get")
    assert calls(host) == [("get", code)]
    assert answer.succeeded == (not code)


@pytest.mark.parametrize(("extra", "sent"), [("read_only", 3), ("write_own", 1), ("write_own, idempotent: true", 3)])
async def test_a_write_is_retried_only_if_it_is_idempotent(small_site, converse, extra, sent):
    site = small_site({"/it": (503, {}, "")})
    policy = shop(site.url, f"put: {{retries: 2, http: {{method: POST, path: /it}}, side_effects: {extra}}}")
    answer, _ = await converse(policy, site.url, "put", replies=[True])
    assert len(site.requests) == sent
    assert ("may have been made" in answer.text) == extra.startswith("write")


async def test_values_cannot_alter_the_path_the_query_or_a_header(small_site, converse):
    site = small_site({})
    policy = shop(
        site.url, f"get: {{{ID}, http: {{path: '/a/{{id}}', query: {{q: '{{id}}'}}, headers: {{X-Id: '{{id}}'}}}}}}"
    )
    await converse(policy, site.url, 'get id="b/c?d=1&e#{id}"')
    assert site.requests == [("GET", "/a/b%2Fc%3Fd%3D1%26e%23%7Bid%7D", {"q": "b/c?d=1&e#{id}"})]

    for value in ("..", "../admin", "x\r\nX-Role: boss"):
        _, host = await converse(policy, site.url, f'get id="{value}"')
        assert calls(host) == [("get", "INVALID_PARAM")]
    assert len(site.requests) == 1


async def test_a_redirect_is_followed_only_where_the_guard_allows(small_site, converse):
    outside = small_site({"/": {}})
    site = small_site({"/in": (302, {"Location": "/ok"}, ""), "/ok": [1], "/out": (302, {"Location": outside.url}, "")})
    policy = shop(site.url, "{near: {http: {path: /in}}, far: {http: {path: /out}}}")
    _, host = await converse(policy, site.url, "near", "far")
    assert calls(host) == [("near", ""), ("far", "PERMISSION_DENIED")]
    assert outside.requests == []


async def test_a_write_whose_redirect_is_refused_says_that_it_may_have_been_made(small_site, converse):
    site = small_site({"/save": (303, {"Location": small_site({"/": {}}).url}, "")})
    policy = shop(
        site.url, "{look: {http: {path: /save}}, save: {side_effects: write_own, http: {method: POST, path: /save}}}"
    )
    _, host = await converse(policy, site.url, "look", "save", replies=[True])
    assert ["may have been made" in step.message for step in host.steps_of("call")] == [False, True]


async def test_a_controller_is_told_the_sessions_id(small_site, converse):
    site = small_site({"/a": {}})
    policy = shop(site.url, "{ping: {required_context: [request_id], http: {path: /a, query: {id: '{request_id}'}}}}")
    token = request_id.set("session-7")
    await converse(policy, site.url, "ping")
    request_id.reset(token)
    assert site.sent("GET", "/a") == [{"id": "session-7"}]


async def test_a_crash_carries_no_secret_to_the_log(small_site, converse):
    class Broken:
        def search(self, *_details):
            raise KeyError("kiwi-2048")

    site = small_site({"/a": {}})
    policy = shop(site.url, "{token: {http: {path: /a, secret: key}}}", kb_collections=["kb"])
    with pytest.raises(RuntimeError, match=r"KeyError: '\[secret\]'") as crash:
        await converse(
            policy, site.url, "token", "What is the policy?", secrets={"key": "kiwi-2048"}, retriever=Broken()
        )
    assert crash.value.__suppress_context__


async def test_a_secret_is_sent_and_hidden_when_it_comes_back(converse):
    from http.server import BaseHTTPRequestHandler

    from tests.fixtures.small_sites import SmallSite

    seen = []

    class Echo(BaseHTTPRequestHandler):
        def do_GET(self):
            seen.append(self.headers["Authorization"])
            self.wfile.write(f"HTTP/1.0 200 OK\r\n\r\n{seen[-1]}".encode())

    with SmallSite({}) as site:
        site.RequestHandlerClass = Echo
        policy = shop(site.url, "{token: {http: {path: /a, secret: key}}, basic: {http: {path: /b, auth: basic}}}")
        stored = {"secrets": {"key": "kiwi-2048"}, "logins": {"shop": Login("mei", "plum-77")}}
        _, host = await converse(policy, site.url, "token", "basic", **stored)
    assert seen == ["Bearer kiwi-2048", "Basic bWVpOnBsdW0tNzc="]
    assert not any(secret in repr(host.steps) for secret in ("kiwi", "bWVpOnBsdW0"))


async def test_pages_and_csv_come_back_as_text_and_tables(small_site, converse):
    page = "<script>x()</script><h1>Stock</h1><table><tr><td>pen<td>4</table>"
    site = small_site({"/page": page, "/csv": (200, {"Content-Type": "text/csv"}, "\ufeffsku,n\r\n笔,4\r\n")})
    policy = shop(site.url, "{page: {http: {path: /page}}, sheet: {http: {path: /csv}}}")
    assert (await converse(policy, site.url, "page"))[0].text == "Stock\npen | 4"
    assert (await converse(policy, site.url, "sheet"))[0].table == [{"sku": "笔", "n": "4"}]


SERVICE = f"""
order:
  {ID}
  http: {{path: "/orders/{{id}}"}}
  masked: [phone]
  ambiguous: [id]
  context: {{writes: {{owner: result.owner, status: result.status, address: result.address, parcel: result.parcel}}}}
refund:
  {ID}
  side_effects: write_global
  ambiguous: [id]
  depends_on: [order]
  required_context: [owner, user_id]
  preconditions: ["context.owner == request.user_id // That is someone else's order."]
  http: {{method: POST, path: /refunds, json: {{id: "{{id}}", by: "{{user_id}}"}}}}
track: {{module: parcels, function: track, context: {{reads: [parcel], history: 1}}}}
peek: {{module: parcels, function: peek, context: {{reads: [parcel]}}}}
meddle: {{module: parcels, function: meddle, context: {{reads: [status]}}}}
borrowed: {{module: parcels, function: getcwd}}
crash: {{module: parcels, function: crash}}
shell: {{module: os, function: getcwd}}
"""
PLUGIN = """
from os import getcwd

async def track(context, client):
    found = await client.request({"path": "/parcels/{number}"}, number=context.get("parcel"))
    return found | {"sees": sorted(context.visible), "history": [past["request"] for past in context.history]}

def peek(context):
    return context.get("address")

def meddle(context):
    context.set("status", "delivered")

def crash():
    return 1 / 0
"""


@pytest.fixture
def service(small_site, install_plugin):
    install_plugin("parcels", PLUGIN)
    order = {"status": "paid", "address": "8 Elm Road", "parcel": "P1", "phone": "5550100"}
    pages = {"/orders/A1": order | {"owner": "mei"}, "/orders/B2": order | {"owner": "bo"}}
    site = small_site(pages | {"/refunds": {"ok": True}, "/parcels/P1": {"at": "depot"}})
    return site, shop(site.url, SERVICE)


async def test_a_controller_has_only_the_context_and_history_that_it_declares(service, converse):
    site, policy = service
    answer, host = await converse(policy, site.url, "order id=A1", "peek", "meddle", "track")
    assert calls(host) == [("order", ""), ("peek", "PERMISSION_DENIED"), ("meddle", "PERMISSION_DENIED"), ("track", "")]
    assert answer.text == "at: depot\nsees: parcel\nhistory: meddle"
    assert host.memory.context["status"] == "paid"
    assert "5550100" not in repr(host.steps) + repr(host.memory)


async def test_an_unmet_precondition_refuses_before_anything_is_asked_or_sent(service, converse):
    site, policy = service
    answer, host = await converse(policy, site.url, "order id=A1", "refund id=B2", replies=[True])
    assert "That is someone else's order." in answer.text
    assert (host.questions, site.sent("POST", "/refunds"), len(host.denials)) == ([], [], 1)

    await converse(policy, site.url, "refund id=A1", replies=[True])
    assert site.sent("POST", "/refunds") == [{"id": "A1", "by": "mei"}]


async def test_only_a_plugins_own_public_functions_run(service, converse):
    site, policy = service
    _, host = await converse(policy, site.url, "borrowed", "shell", "crash")
    assert calls(host) == [
        ("borrowed", "PERMISSION_DENIED"),
        ("shell", "PERMISSION_DENIED"),
        ("crash", "UPSTREAM_ERROR"),
    ]


async def test_a_read_tries_candidates_in_turn_and_a_write_asks_which(service, converse):
    site, _ = service
    flows = """
    look: {steps: [{call: order, arguments: {id: [Z9, A1, B2]}}]}
    pay: {steps: [{call: order, arguments: {id: A1}}, {call: refund, arguments: {id: [A1, A3], user_id: bo}}]}
    """
    policy = shop(site.url, SERVICE, flows)
    _, host = await converse(policy, site.url, "look")
    assert calls(host) == [("order", "NOT_FOUND"), ("order", ""), ("look", "")]

    silence, _ = await converse(policy, site.url, "pay")
    assert (silence.succeeded, site.sent("POST", "/refunds")) == (False, [])
    await converse(policy, site.url, "pay", replies=["A3", True])
    assert site.sent("POST", "/refunds") == [{"id": "A3", "by": "mei"}]
