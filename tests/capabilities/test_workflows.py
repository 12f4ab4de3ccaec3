import threading
import time

import pytest

from remit.policy.problems import InvalidConfig
from tests.capabilities.shop import calls, shop

pytestmark = pytest.mark.model

CONTROLLERS = """
order: {parameters: {properties: {id: {type: string}}, required: [id]}, http: {path: "/orders/{id}"}}
archive: {parameters: {properties: {id: {type: string}}}, http: {path: "/archive/{id}"}}
stock: {parameters: {properties: {sku: {type: string}}}, http: {path: /stock, query: {sku: "{sku}"}}}
slow: {timeout_ms: 600, retries: 1, http: {path: /slow}}
secret: {http: {path: /secret}}
left: {http: {path: /meet}}
right: {http: {path: /meet}}
alone: {parallel: false, http: {path: /meet}}
job: {http: {path: /job}}
ship:
  side_effects: write_global
  parameters: {properties: {id: {}}}
  http: {method: POST, path: /ship, json: {id: "{id}"}}
"""


@pytest.fixture
def site(small_site):
    barrier, states = threading.Barrier(2), iter(["busy", "busy", "ready"])

    def meet(_fields):
        try:
            barrier.wait(timeout=2)
        except threading.BrokenBarrierError:
            return {"met": False}
        return {"met": True}

    return small_site(
        {
            "/orders/A1": {"id": "A1", "paid": True, "lines": [{"sku": "pen"}, {"sku": "ink"}]},
            "/orders/A2": {"id": "A2", "paid": False, "lines": []},
            "/archive/Z9": {"id": "Z9", "archived": True},
            "/stock": lambda fields: {"sku": fields["sku"], "left": len(fields["sku"])},
            "/slow": lambda _fields: time.sleep(5) or {},
            "/secret": (403, {}, "Not yours"),
            "/meet": meet,
            "/job": lambda _fields: {"state": next(states, "ready")},
            "/ship": {"shipped": True},
        }
    )


@pytest.fixture
def run(site, converse):
    async def run(steps, task="flow id=A1", **options):
        flow = f"flow: {{parameters: {{properties: {{id: {{type: string}}}}}}, steps: {steps}}}"
        return await converse(shop(site.url, CONTROLLERS, flow), site.url, task, **options)

    return run


ORDER = "{call: order, arguments: {id: '{id}'}, save_as: found}"


async def test_a_sequence_passes_results_on_and_needs_no_browser(run):
    answer, host = await run(f"[{{sequence: [{ORDER}, {{call: stock, arguments: {{sku: '{{found.lines.1.sku}}'}}}}]}}]")
    assert answer.text == "sku: ink\nleft: 3"
    assert calls(host) == [("order", ""), ("stock", ""), ("flow", "")]
    assert not host.started_a_browser


async def test_parallel_steps_overlap_unless_a_controller_must_run_alone(run):
    together, _ = await run("[{parallel: [{call: left}, {call: right}]}]")
    apart, _ = await run("[{parallel: [{call: left}, {call: alone}]}]")
    assert together.text == "left:\n  met: true\nright:\n  met: true"
    assert "true" not in apart.text


async def test_a_condition_takes_one_branch_and_its_write_is_confirmed_with_its_values(run, site):
    ship = "{call: ship, arguments: {id: '= found.id + \"!\"'}}"
    steps = f"[{ORDER}, {{if: found.paid, then: [{ship}], else: [{{fail: 'Order {{id}} is unpaid.'}}]}}]"
    unpaid, _ = await run(steps, "flow id=A2")
    declined, _ = await run(steps, replies=[False])
    assert "Order A2 is unpaid." in unpaid.text
    assert (unpaid.succeeded, declined.succeeded, site.sent("POST", "/ship")) == (False, False, [])

    _, host = await run(steps, replies=[True])
    assert [(question.action, question.values) for question in host.questions] == [("ship", {"id": "A1!"})]
    assert site.sent("POST", "/ship") == [{"id": "A1!"}]


async def test_a_loop_gathers_a_table_and_never_starts_over_its_limit(run, site):
    loop = "{for_each: found.lines, as: line, limit: %d, do: [{call: stock, arguments: {sku: '{line.sku}'}}]}"
    refused, _ = await run(f"[{ORDER}, {loop % 1}]")
    assert "limit is 1" in refused.text
    assert site.sent("GET", "/stock") == []

    answer, _ = await run(f"[{ORDER}, {loop % 2}]")
    assert answer.table == [{"sku": "pen", "left": 3}, {"sku": "ink", "left": 3}]


async def test_a_while_loop_ends_with_its_condition_or_at_its_limit(run):
    poll = "{call: job, save_as: job}"
    answer, host = await run(f"[{poll}, {{while: \"job.state == 'busy'\", do: [{poll}]}}]")
    assert (answer.text, len(calls(host))) == ("state: ready", 4)

    _, host = await run(f"[{{while: 'true', limit: 2, do: [{poll}]}}]")
    assert calls(host) == [("job", ""), ("job", ""), ("flow", "UPSTREAM_TIMEOUT")]


async def test_not_found_tries_the_next_candidate_but_a_denial_stops(run):
    archive = "{call: archive, arguments: {id: '{id}'}}"
    answer, host = await run(f"[{{first_of: [{ORDER}, {archive}]}}]", "flow id=Z9")
    assert "archived: true" in answer.text
    assert calls(host) == [("order", "NOT_FOUND"), ("archive", ""), ("flow", "")]

    answer, host = await run(f"[{{first_of: [{{call: secret}}, {archive}]}}]", "flow id=Z9")
    assert "Not yours" in answer.text
    assert calls(host) == [("secret", "PERMISSION_DENIED"), ("flow", "PERMISSION_DENIED")]


async def test_a_timeout_is_retried_and_then_degrades(run, site):
    answer, _ = await run(
        "[{call: slow, on_error: {UPSTREAM_TIMEOUT: [{call: stock, arguments: {sku: '{error.code}'}}]}}]"
    )
    assert "sku: UPSTREAM_TIMEOUT" in answer.text
    assert len(site.sent("GET", "/slow")) == 2


async def test_a_kill_switch_stops_a_step_at_the_gate(run, site):
    from remit.agent.ports import Halts

    _, host = await run(f"[{ORDER}, {{call: job}}]", halts=Halts(controllers=frozenset(["job"])))
    assert [denial.target for denial in host.denials] == ["job"]
    assert site.sent("GET", "/job") == []


async def test_a_workflow_crosses_systems_only_for_those_who_may_use_both(small_site, site, converse):
    depot = small_site({"/parcels": {"parcel": "P7"}})
    controllers = CONTROLLERS + "parcel: {allowed_business_systems: [depot], http: {path: /parcels}}"
    others = {"depot": {"roles": ["boss"], "url_rules": [{"url": depot.url}], "controllers": ["parcel"]}}
    policy = shop(site.url, controllers, "flow: {steps: [{call: job}, {call: parcel}]}", others=others)

    refused, _ = await converse(policy, site.url, "flow")
    assert (refused.succeeded, depot.requests) == (False, [])
    answer, host = await converse(policy, site.url, "flow", roles=["boss"])
    assert answer.text == "parcel: P7"
    assert [step.system for step in host.steps_of("call")] == ["shop", "depot", "shop"]


@pytest.mark.parametrize(
    ("step", "complaint"),
    [
        ("{call: job, parallel: [{call: job}]}", "exactly one of"),
        ("{if: 'a ==', then: [{call: job}]}", "not a CEL expression"),
        ("{call: job, arguments: {a: '= 1 +'}}", "not a CEL expression"),
        ("{while: 'true'}", "nothing to do"),
        ("{call: job, do: [{call: job}]}", "no meaning"),
        ("{call: job, on_error: {PERMISSION_DENIED: []}}", "always stops"),
        ("{call: job, on_error: {NOT_FOUND: [{call: nothing}]}}", "not declared"),
    ],
)
def test_a_malformed_step_is_refused_when_saved(step, complaint):
    with pytest.raises(InvalidConfig, match=complaint):
        shop("https://shop.test", CONTROLLERS, f"flow: {{steps: [{step}]}}")
