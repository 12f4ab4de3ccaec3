import pytest

from remit.agent.ports import Step
from remit.capabilities.importing.operation import add_controllers
from remit.capabilities.recording import can_save, controller_from
from remit.errors import Refused
from remit.policy.compiled import Policy
from tests.capabilities.test_importing import with_parts
from tests.fixtures.configs import make_policy
from tests.fixtures.model_server import click, done, navigate, type_into

HOME = "https://desk.test/desk"


def acted(action, url=HOME + "/", error="", **given):
    return Step("browser", "desk", url, action, input=given, error=error)


def saved(task, *steps):
    return controller_from(steps, task=task, system="desk", base_url=HOME)


def test_what_the_request_said_becomes_parameters_and_failed_steps_are_dropped():
    controller = saved(
        "Find printer tickets of team 7",
        Step("browser", "desk", "about:blank", "navigate", input={"url": HOME + "/"}),
        acted("click", error="NOT_FOUND", element={"label": "Gone"}),
        acted("input", text="printer", element={"tag": "input", "label": "Search", "selector": "#words"}),
        acted("select_dropdown", text="open", element={"tag": "select", "label": "State", "selector": ""}),
        acted("go_back"),
        acted("send_keys", HOME + "/team7/page2?size=50", keys="Enter"),
    )
    assert controller["browser"][1:-1] == [
        {"action": "fill", "selector": "#words", "value": "{words}"},
        {"action": "choose", "label": "State", "value": "{state}"},
        {"action": "goto", "value": "/team{team}/page2?size=50"},
        {"action": "press", "value": "Enter"},
    ]
    assert controller["parameters"]["properties"]["state"]["default"] == "open"
    assert controller["side_effects"] == "read_only"


def test_a_session_that_only_read_has_nothing_to_save():
    assert not can_save([acted("read_page")])
    with pytest.raises(Refused, match="did nothing"):
        saved("Read it", acted("read_page"))


@pytest.mark.browser
@pytest.mark.model
@pytest.mark.server
@pytest.mark.slow
async def test_a_session_on_roundup_runs_again_with_other_values_and_no_model(roundup, model_server, converse):
    config = make_policy(roundup.config + model_server.yaml).config
    by_hand = config.controllers["roundup_note"].model_copy(update={"browser": None, "examples": [], "description": ""})
    config = config.model_copy(update={"controllers": config.controllers | {"roundup_note": by_hand}})
    junior = {"roles": ["junior"], "logins": {"roundup": roundup.logins["junior"]}}
    task = 'Write "Called the carrier." on issue 1'
    steps = navigate(roundup.url + "issue1"), type_into("@note", "Called the carrier."), click("Submit Changes")
    model_server.script(*steps, done())
    _, first = await converse(Policy(config), roundup.url, task, **junior)

    controller = controller_from(first.steps, task=task, system="roundup", base_url=roundup.url.rstrip("/"))
    config = with_parts(config, add_controllers(config, "roundup", {"roundup_write": controller}))
    prompts = len(model_server.prompts)
    answer, again = await converse(
        Policy(config), roundup.url, 'Write "已更换灯泡" on issue 4', replies=[True], **junior
    )

    assert [question.values for question in again.questions] == [{"issue": "4", "note": "已更换灯泡"}]
    assert (roundup.ticket(1)["messages"], roundup.ticket(4)["messages"]) == (2, 2)
    assert "已更换灯泡" in answer.text
    assert len(model_server.prompts) == prompts
