import json

import pytest

from remit.policy.guard import Guard
from remit.policy.request import Request
from tests.fixtures.configs import make_policy

CONFIG = """
business_systems:
  crm:
    roles: [rep, manager]
    url_rules: [{url: "https://crm.test"}, {url: "https://crm.test/reports", only: [browser_core]}]
    extra_origins: ["https://sso.test"]
    controllers: [browser_core, edit, price, export, refund]
    websockets: [/live/*]
    reads:
      - {method: POST, path: /rpc/, fields: {method: ["*.read", "*.search"]}}
      - {method: POST, origin: "https://sso.test", path: /login}
  oa: {roles: [rep, manager], url_rules: [url: "https://portal.test/oa"], other_writes: deny}
  payroll: {roles: [manager], url_rules: [url: "https://portal.test/pay"], other_writes: allow}
controllers:
  edit:
    allowed_business_systems: [crm]
    requests: [{method: POST, path: /rpc/, fields: {method: "*.write"}}]
  price:
    allowed_business_systems: [crm]
    allowed_roles: [manager]
    danger_level: high
    requests:
      - {method: POST, path: /rpc/, fields: {method: "*.write", unit_price: "*"}}
      - {method: DELETE, path: /orders/*/price}
  export:
    allowed_business_systems: [crm]
    allowed_roles: [manager]
    side_effects: read_only
    requests: [{method: GET, path: /export}]
  refund:
    allowed_business_systems: [crm]
    preconditions: ["true"]
    http: {method: POST, path: /refund}
  switched_off:
    allowed_business_systems: [crm]
    requests: [{method: POST, path: /purge}]
"""
CRM, OA, REPORTS = "https://crm.test", "https://portal.test/oa", "https://crm.test/reports"
JSON, FORM = {"content-type": "application/json"}, {"content-type": "application/x-www-form-urlencoded"}
PRICE = {"method": "sale.write", "params": [{"lines": [["write", {"unit_price": {"decimal": "1"}}]]}]}


def rpc(body, headers=JSON):
    return Request(
        "POST", f"{CRM}/rpc/", headers, body if isinstance(body, bytes | None) else json.dumps(body).encode()
    )


@pytest.fixture(scope="module")
def decide():
    policy = make_policy(CONFIG)
    guard = Guard(policy)

    def decide(request, role="rep", page=CRM, **more):
        request = Request(*request.split()) if isinstance(request, str) else request
        return guard.judge(request, policy.assembly_at(page, frozenset({role})), **more).decision

    return decide


@pytest.mark.parametrize(
    ("request_", "for_rep", "for_manager"),
    [
        ("GET https://other.test/", "deny", "deny"),
        ("GET https://crm.test.other.test/", "deny", "deny"),
        ("GET https://crm.test@other.test/", "deny", "deny"),
        ("GET https://crm.test:8443/", "deny", "deny"),
        ("GET https://portal.test/oauth", "deny", "deny"),
        ("GET https://portal.test/oa/x", "allow", "allow"),
        ("GET https://portal.test/pay", "deny", "allow"),
        ("GET https://sso.test/logo", "allow", "allow"),
        ("POST https://sso.test/login", "allow", "allow"),
        ("POST https://sso.test/account", "deny", "deny"),
        ("HEAD https://crm.test/export", "deny", "allow"),
        ("GET https://crm.test/Export/;x", "deny", "allow"),
        ("GET https://crm.test/a/..%2fexport.csv", "deny", "allow"),
        ("POST https://crm.test/purge", "deny", "deny"),
        ("POST https://crm.test/unclaimed", "ask", "ask"),
        ("POST https://crm.test/orders/1/price?_method=delete", "deny", "ask"),
        ("POST https://crm.test/orders/1/price?_METHOD=DELETE", "deny", "ask"),
        ("GET https://portal.test/oa/..%2fpay", "deny", "allow"),
        ("GET https://portal.test/oa/..;/admin", "deny", "deny"),
        ("GET wss://crm.test/live/1", "allow", "allow"),
        ("GET wss://crm.test/admin", "deny", "deny"),
        (rpc({"method": "sale.read", "unit_price": 1}), "allow", "allow"),
        (rpc({"method": "sale.write", "note": "x"}), "allow", "allow"),
        (rpc(PRICE), "deny", "ask"),
        (rpc(PRICE, {"content-type": "text/plain"}), "deny", "ask"),
        (rpc(b"method=sale.write&line%5BUnit_Price%5D=1", FORM), "deny", "ask"),
        (rpc([{"method": "sale.read"}, {"method": "sale.delete"}]), "ask", "ask"),
        (rpc(b'{"method": "sale.delete", "method": "sale.read"}'), "ask", "ask"),
        (rpc(b"<call>sale.write</call>", {"content-type": "text/xml"}), "deny", "ask"),
        (rpc(b"<call>sale.write</call>", FORM), "deny", "ask"),
        (rpc(b'{"method": "sale.read"'), "deny", "deny"),
        (rpc({"method": "sale.read"}, JSON | {"content-encoding": "gzip"}), "deny", "deny"),
        (rpc(None), "deny", "deny"),
    ],
)
def test_a_request_is_judged_by_where_it_goes_and_what_it_says(decide, request_, for_rep, for_manager):
    assert (decide(request_), decide(request_, "manager")) == (for_rep, for_manager)


def test_another_systems_page_or_a_narrowed_one_withholds_only_writes(decide):
    for page in (OA, REPORTS):
        assert decide(f"GET {CRM}/export", "manager", page) == "allow"
        assert decide(rpc({"method": "sale.write"}), "manager", page) == "deny"


def test_other_writes_apply_only_to_the_system_on_screen(decide):
    pay = "https://portal.test/pay"
    assert [decide(f"POST {pay}/run", "manager", page) for page in (pay, OA)] == ["allow", "deny"]
    assert decide(f"POST {OA}/leave", page=OA) == "deny"


def test_a_claim_with_preconditions_passes_only_from_its_own_controller(decide):
    assert [decide(f"POST {CRM}/refund", caller=caller) for caller in ("refund", "edit", None)] == [
        "allow",
        "deny",
        "deny",
    ]


def test_a_stopped_controller_refuses_all_that_resembles_it_whichever_claim_decides(decide):
    assert decide(rpc(PRICE), "manager", caller="price") == "allow"
    assert decide(rpc(PRICE), "manager", caller="price", stopped=frozenset({"edit"})) == "deny"


def test_the_persons_placing_counts_only_where_no_rule_does(decide):
    assert decide("GET https://portal.test/oauth", placed="oa") == "allow"
    assert decide("GET https://portal.test/pay", placed="oa") == "deny"


def test_with_its_last_rule_or_role_removed_nothing_is_reachable_or_held():
    policy = make_policy(
        CONFIG.replace('[url: "https://portal.test/oa"]', "[]").replace("allowed_roles: [manager]", "allowed_roles: []")
    )
    on_crm = policy.assembly_at(CRM, frozenset({"manager"}))

    verdicts = [Guard(policy).judge(Request("GET", url), on_crm).decision for url in (OA, f"{CRM}/export", CRM)]
    assert verdicts == ["deny", "deny", "allow"]


PORTAL = """
business_systems:
  portal: {roles: ["*"], url_rules: [url: "https://portal.test"], other_writes: allow}
  payroll: {roles: [manager], url_rules: [url: "https://portal.test/pay"]}
  crm: {roles: [rep], url_rules: [{url: "https://portal.test/home", roles: [rep]}]}
"""


def on_portal(method, path, role):
    policy = make_policy(PORTAL)
    page = policy.assembly_at("https://portal.test", frozenset({role}))
    verdict = Guard(policy).judge(Request(method, f"https://portal.test{path}"), page)
    return verdict.decision, verdict.system


@pytest.mark.parametrize("path", ["/PAY/slips", "/pay;x/slips", "/pay%2fslips", "/x/..%2fpay", "/%2570ay", "/pay./"])
def test_no_spelling_of_a_path_reaches_a_system_through_its_neighbour(path):
    assert on_portal("GET", path, "rep") == on_portal("POST", path, "manager") == ("deny", "payroll")
    assert on_portal("GET", path, "manager")[0] == on_portal("GET", "/pay.css", "rep")[0] == "allow"


def test_a_rule_for_other_roles_does_not_take_a_page_from_the_system_that_it_is_routed_to():
    assert [on_portal("GET", "/home", role) for role in ("rep", "clerk")] == [("allow", "crm"), ("allow", "portal")]


def test_of_two_claims_that_both_allow_a_call_its_own_decides():
    policy = make_policy(CONFIG)
    page = policy.assembly_at(CRM, frozenset({"manager"}))

    assert Guard(policy).judge(rpc(PRICE), page, "price").controller == "price"
