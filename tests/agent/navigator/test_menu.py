import json

import pytest

from tests.fixtures.configs import make_policy
from tests.fixtures.model_server import call, done
from tests.fixtures.sessions import MemoryHost

pytestmark = pytest.mark.model
THINGS = "invoices orders parcels rooms laptops visitors keys chairs vans badges holidays courses plants bicycles"


@pytest.fixture
def run(small_site, model_server, open_session):
    site = small_site({f"/{thing}": [{"thing": thing}] for thing in [*THINGS.split(), "done"]})
    shared = {"allowed_business_systems": ["oa"], "side_effects": "read_only"}
    controllers = {
        thing if thing == "done" else f"list_{thing}": shared
        | {"description": f"Lists {thing}.", "http": {"path": f"/{thing}"}}
        for thing in [*THINGS.split(), "done"]
    }
    system = {"roles": ["*"], "url_rules": [{"url": site.url}], "controllers": list(controllers)}
    config = {"business_systems": {"oa": system}, "controllers": controllers, "models": {"default": model_server.spec}}

    async def run(*replies):
        model_server.script(*replies)
        async with open_session(make_policy(json.dumps(config)), ["staff"], MemoryHost()) as session:
            answer = await session.run("First see to the usual thing, and then tell me about it.", site.url)
            assert session._surface.running is None  # without browser_core, no browser is started
            return answer

    return run


def left_out(prompt):
    return next(thing for thing in THINGS.split() if f"list_{thing}" not in prompt.everything)


async def test_the_model_can_ask_for_more_of_its_assembly(run, model_server):
    await run(lambda prompt: call("find_tools", query=f"list the {left_out(prompt)}"), done())

    first, second = model_server.prompts
    assert sum(f"list_{thing}" in first.text for thing in THINGS.split()) <= 8
    assert f"list_{left_out(first)}" in second.text
    assert f"list_{left_out(first)}" in str(second.schema)


async def test_a_held_controller_that_the_menu_left_out_can_still_be_called(run, model_server):
    answer = await run(lambda prompt: call(f"list_{left_out(prompt)}"), done())
    assert answer.table == [{"thing": left_out(model_server.prompts[0])}]


async def test_a_controller_cannot_take_a_built_in_actions_name(run):
    answer = await run(call("controller:done"), done("Both work"))
    assert (answer.text, answer.table) == ("Both work", [{"thing": "done"}])
