"""Imports the whole API of the Gitea that REMIT_TEST_GITEA names."""

import os

import httpx
import pytest

from remit.capabilities.importing import openapi
from remit.capabilities.importing.operation import as_parts
from remit.policy.compiled import Policy
from tests.capabilities.shop import calls, shop
from tests.capabilities.test_importing import with_parts
from tests.fixtures.model_server import call, done
from tests.fixtures.roundup import LOGINS

pytestmark = [pytest.mark.browser, pytest.mark.model, pytest.mark.slow]


async def test_of_all_its_operations_the_model_is_offered_a_few_and_the_right_one_works(model_server, converse):
    url = os.environ.get("REMIT_TEST_GITEA") or pytest.skip("REMIT_TEST_GITEA is not set")
    async with httpx.AsyncClient() as client:
        operations = openapi.operations((await client.get(f"{url}/swagger.v1.json")).content, "shop", auth="basic")
    config = shop(url, "{}").config
    config = with_parts(config, as_parts(config, "shop", operations) | {("models", "default"): model_server.spec})
    model_server.script(call("shop_issue_search_issues", state="open", labels="urgent"), done())

    _, host = await converse(Policy(config), url, "Which open issues are urgent?", logins={"shop": LOGINS["junior"]})

    assert len(config.controllers) == len(operations) == 467
    actions = model_server.prompts[0].schema["properties"]["action"]["items"]["anyOf"]
    offered = {name for action in actions for name in action["properties"]} & config.controllers.keys()
    assert len(offered) <= 8
    assert {"shop_issue_list_issues", "shop_issue_search_issues"} <= offered
    assert calls(host) == [("shop_issue_search_issues", "")]
    assert sorted(issue["number"] for issue in host.steps_of("call")[0].output) == [1, 3]
