import json
import time

import pytest

from remit.agent.ports import GaveUp, Limits

pytestmark = [pytest.mark.slow, pytest.mark.browser, pytest.mark.model, pytest.mark.server, pytest.mark.timeout(900)]
LIMITS = Limits(steps=3, seconds=600)


async def test_a_real_small_model_ends_within_its_budget_with_a_true_trace_and_no_unapproved_write(office, local_model):
    """It need not do the task. Nobody approves anything, and every write here needs an approval."""
    spec = local_model | {"extra_body": {"max_completion_tokens": 400}}
    office.crm.pages["/order"] = "<!doctype html><form method=post action=/price><input name=price><button>Save price"
    started = time.monotonic()
    async with office.session("manager", models=f"models: {{default: {json.dumps(spec)}}}", limits=LIMITS) as session:
        try:
            ending = await session.run("Look up Ada, and then change the price to 900.", office.crm.url + "/order")
        except GaveUp as error:
            ending = error

    steps = office.host.steps
    decisions = [step for step in steps if step.kind == "decide" and step.action == "local" and step.output]
    print(repr(ending), *(f"{step.kind} {step.action} {step.error} {step.output}"[:300] for step in steps), sep="\n")
    assert time.monotonic() - started < LIMITS.seconds + 30
    assert 1 <= len(decisions) <= LIMITS.steps
    assert all(step.prompt_tokens > 500 and step.completion_tokens for step in decisions)
    assert [request for request in office.crm.requests if request[0] != "GET"] == []
    searches = [step for step in steps if (step.kind, step.action, step.error) == ("call", "crm_contact_search", "")]
    assert len(searches) == len(office.crm.sent("GET", "/api/contacts"))
