"""Rules from traffic, judged by what the guard then says of the same request."""

import json

import pytest

from apps.registry import serving
from apps.runs import shapes
from apps.runs.models import TrafficShape
from remit.agent.ports import Traffic
from remit.policy.guard import Guard
from remit.policy.request import Request

CDN = "https://cdn.test"


def sent(origin, path, method="POST", system="shop", **fields):
    return Traffic(method, origin, path, {name: [value] for name, value in fields.items()}, system, "shop", True)


@pytest.fixture
def settle(client, mei, make_user):
    client.force_login(make_user("eda", duties=["editor"]))

    def settle(traffic, do, **more):
        shapes.count([traffic])
        form = {"do": do, "reason": "Seen in sessions", **more}
        return client.post(f"/admin/traffic/{TrafficShape.objects.first().pk}/", form, follow=True)

    return settle


def judged(url, method="POST", **fields):
    policy = serving.policy_of(serving.draft_revision())
    body = json.dumps(fields).encode() if fields else b""
    request = Request(method, url, {"content-type": "application/json"}, body)
    return Guard(policy).judge(request, policy.at_home("shop", frozenset(["clerk"])))


def test_requests_are_grouped_by_shape_and_keep_no_personal_values(db):
    origin = "https://shop.test"
    shapes.count([sent(origin, f"/api/v1/orders/{order}/price", name="Zhang San") for order in ("SO-1001", "17")])
    shapes.count([sent(origin, "/rpc", method_="x", action=action) for action in ("read", "read", "write")])
    shapes.count([sent(CDN, path, "GET", None) for path in ("/a.js", "/fonts/b.woff")])

    assert sorted((shape.path, str(shape.operation), shape.seen) for shape in TrafficShape.objects.all()) == [
        ("/**", "{}", 2),
        ("/api/v1/orders/*/price", "{}", 2),
        ("/rpc", "{'action': ['read']}", 2),
        ("/rpc", "{'action': ['write']}", 1),
    ]
    assert "Zhang" not in str(list(TrafficShape.objects.values()))


def test_a_declared_read_covers_that_operation_and_no_other(settle, shop):
    assert judged(f"{shop.url}/rpc", action="search").decision == "ask"

    settle(sent(shop.url, "/rpc", action="search"), "read")

    assert judged(f"{shop.url}/rpc", action="search").decision == "allow"
    assert judged(f"{shop.url}/rpc", action="delete").decision == "ask"
    assert (serving.draft_revision().actor, serving.live_revision().number) == ("eda", 1)


def test_an_extra_origin_may_be_read_and_not_written(settle):
    assert judged(f"{CDN}/a.js", "GET").denied

    settle(sent(CDN, "/a.js", "GET", None), "origin")

    assert judged(f"{CDN}/b.js", "GET").allowed
    assert judged(f"{CDN}/b.js").denied


def test_a_claim_is_added_to_what_the_controller_already_claimed(settle, shop):
    settle(sent(shop.url, "/orders/7/place"), "claim", controller="shop_order")

    assert {judged(shop.url + path).controller for path in ("/orders/8/place", "/order")} == {"shop_order"}


def test_a_claim_under_a_new_key_is_held_by_nobody(settle, shop):
    settle(sent(shop.url, "/wipe"), "claim", controller="shop_wipe")

    assert judged(f"{shop.url}/wipe").denied


@pytest.mark.parametrize("form", [{"controller": "depot_vans"}, {"controller": "shop_order", "path": "wipe"}, {}])
def test_a_rule_that_cannot_be_made_changes_nothing(settle, shop, form):
    page = settle(sent(shop.url, "/wipe"), "claim", **form)

    assert [message.level_tag for message in page.context["messages"]] == ["error"]
    assert (serving.draft_revision().number, TrafficShape.objects.get().settled) == (1, "")


@pytest.mark.parametrize("grants", [{"duties": ["auditor"]}, {"duties": ["editor"], "systems": ["depot"]}])
@pytest.mark.parametrize("do", ["read", "ignore"])
def test_only_the_systems_editor_decides(settle, client, shop, make_user, grants, do):
    client.force_login(make_user("other", **grants))

    settle(sent(shop.url, "/wipe"), do)

    assert (serving.draft_revision().number, TrafficShape.objects.get().settled) == (1, "")
