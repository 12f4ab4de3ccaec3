"""What an http controller claims when it lists no requests."""

import json

import httpx
import pytest

from remit.policy.guard import Guard
from remit.policy.request import Request
from tests.fixtures.configs import make_policy

CRM = "https://crm.test"


def decisions(controller, request, **system):
    """For a rep by hand, and for a manager's call."""
    crm = {"roles": ["rep", "manager"], "url_rules": [{"url": CRM}], "controllers": ["close"]} | system
    close = {"allowed_business_systems": ["crm"], "allowed_roles": ["manager"]} | controller
    policy = make_policy(json.dumps({"business_systems": {"crm": crm}, "controllers": {"close": close}}))
    sent = Request(request.method, str(request.url), dict(request.headers), request.read())
    return [
        Guard(policy).judge(sent, policy.at_home("crm", frozenset({role})), caller).decision
        for role, caller in (("rep", None), ("manager", "close"))
    ]


@pytest.mark.parametrize(
    ("declared", "sent"),
    [
        ({"form": {"state": "closed", "id": "{id}"}}, {"data": {"state": "closed", "id": "7"}}),
        ({"form": {"values": '{"state": "closed"}'}}, {"data": {"values": '{"state": "closed"}'}}),
        ({"query": {"states": '["closed"]'}}, {"params": {"states": '["closed"]'}}),
        ({"query": {"state": 8.0}}, {"params": {"state": "8"}}),
        ({"json": {"state": 8.0}}, {"json": {"state": 8.0}}),
        ({"json": {"args": ["closed", None, []]}}, {"json": {"args": ["closed", None, []]}}),
        ({"json": {"values": '{"state": "closed"}'}}, {"json": {"values": '{"state": "closed"}'}}),
    ],
)
def test_a_controller_claims_the_very_request_that_it_sends_and_not_its_neighbours(declared, sent):
    controller = {"http": {"method": "POST", "path": "/rpc"} | declared}

    assert decisions(controller, httpx.Request("POST", f"{CRM}/rpc", **sent)) == ["deny", "allow"]
    assert decisions(controller, httpx.Request("POST", f"{CRM}/rpc", json={"state": "open"})) == ["ask", "ask"]


def test_a_controller_that_has_lost_its_last_system_still_claims_where_it_is_switched_on():
    export = {"http": {"path": "/export"}, "allowed_business_systems": []}

    assert decisions(export, httpx.Request("GET", f"{CRM}/export")) == ["deny", "deny"]
    assert decisions(export, httpx.Request("GET", f"{CRM}/contacts")) == ["allow", "allow"]


def test_a_call_may_read_below_a_base_url_that_no_rule_covers_and_a_page_may_not():
    controller, api = {"http": {"path": "/orders"}, "requests": []}, "https://api.test/v1"

    assert decisions(controller, httpx.Request("GET", f"{api}/orders"), base_url=api) == ["deny", "allow"]
    assert decisions(controller, httpx.Request("GET", f"{api}0/orders"), base_url=api) == ["deny", "deny"]
