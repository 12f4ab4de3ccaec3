import json
import time

import pytest

from remit.agent.ports import Failed, GaveUp, Halts, Limits, Stopped
from tests.fixtures.model_server import HttpError, call, click, done, navigate, together

pytestmark = [pytest.mark.browser, pytest.mark.model]
CRM_ONLY = ["crm_contact_search", "contact_keyword", "Finds contacts", "Discounts need", "Sales manual"]
search = call("crm_contact_search", contact_keyword="Ada")


def traces_of_the_crm(prompt):
    return [trace for trace in CRM_ONLY if trace in prompt.everything]


async def test_a_controller_gives_a_table_and_the_answer_cites_its_passages(office):
    stock_fields = {"thinking": "…", "evaluation_previous_goal": "fine", "memory": "on it", "next_goal": "look"}
    answer = await office.run(stock_fields | search, done("555-0101; ring before noon [S2][S9]."), path="/reports")

    assert answer.table == [{"name": "Ada", "phone": "555-0101"}]
    assert answer.text == "555-0101; ring before noon [1]."
    assert [passage.document for passage in answer.passages] == ["Call guide"]
    assert "555-0101" in office.model.prompts[1].text
    assert all(step.prompt_tokens for step in office.host.steps_of("decide") if step.action == "scripted")


async def test_every_action_that_was_not_offered_is_refused_and_counted(office):
    forbidden = together(call("crm_price_adjust", price=1), call("erp_stock_query"), call("evaluate", code="1"))
    await office.run(forbidden, call("write_file", file_name="a", content="b"), search, done(), path="/reports")

    targets = [denial.target for denial in office.host.denials]
    assert targets == ["crm_price_adjust", "erp_stock_query", "evaluate", "write_file"]
    assert [path for _, path, _ in office.crm.requests + office.erp.requests] == ["/api/contacts"]
    assert not any("crm_price_adjust" in prompt.everything for prompt in office.model.prompts)


async def test_a_switch_leaves_nothing_behind_but_what_was_observed(office):
    noted = {"memory": "crm_contact_search says: Discounts need a manager's signature."}
    await office.run(search | noted, click("Warehouse"), search, call("erp_stock_query"), done())

    before, _, *after = office.model.prompts
    assert traces_of_the_crm(before) == CRM_ONLY
    assert "erp_stock_query" not in before.everything
    assert traces_of_the_crm(after[0]) == []
    assert not any("crm_contact_search" in prompt.everything for prompt in after)
    assert all(kept in after[0].text for kept in (office.task, "555-0101", "Order SO-1001", "Count the shelves"))
    assert [denial.target for denial in office.host.denials] == ["crm_contact_search"]
    assert len(office.crm.sent("GET", "/api/contacts")) == len(office.erp.sent("GET", "/api/stock")) == 1


async def test_a_follow_up_keeps_the_last_answer_only_in_the_same_system(office):
    office.crm.pages["/api/contacts"] = [{"phone": "555-0101", "source": "由crm_contact_search查到"}]
    office.model.script(search, done("Discounts need a signature."), done(), done())
    async with office.session() as session:
        await session.run(office.task, office.crm.url + "/reports")
        await session.run("And the next thing, please.")
        await session.run("And one more thing, please.", office.erp.url)

    same, other = office.model.prompts[-2:]
    assert "Discounts need a signature." in same.text
    assert traces_of_the_crm(other) == []
    assert all(kept in other.text for kept in (office.task, "555-0101"))


async def test_a_call_is_judged_on_the_page_that_came_while_the_model_was_thinking(office):
    def slowly(_prompt):
        office.crm.pages["/moved"] = "yes"
        while not office.erp.requests:
            time.sleep(0.02)
        time.sleep(0.3)
        return search

    poll = f"setInterval(async () => (await fetch('/moved')).ok && location.assign('{office.erp.url}'), 100)"
    office.crm.pages["/restless"] = f"<!doctype html><p>Waiting<script>{poll}</script>"
    await office.run(slowly, done(), path="/restless")

    assert office.crm.sent("GET", "/api/contacts") == []
    assert [denial.target for denial in office.host.denials if denial.kind == "call"] == ["crm_contact_search"]


async def test_the_model_is_told_of_usable_systems_only_and_can_turn_to_them(office):
    replies = [call("switch_system", system="payroll"), call("switch_system", system="erp"), done()]
    await office.run(*replies, path="/reports")

    first = office.model.prompts[0].text
    assert (office.erp.url in first, office.payroll.url in first) == (True, False)
    assert [step.system for step in office.host.steps_of("route")] == ["crm", "erp"]


async def test_the_model_can_ask_the_person(office):
    office.host.replies = ["The blue one"]
    await office.run(call("ask_person", question="Which one?"), done(), path="/reports")

    assert [(question.kind, question.text) for question in office.host.questions] == [("text", "Which one?")]
    assert "The blue one" in office.model.prompts[1].text


async def test_a_key_that_a_page_echoes_is_in_no_prompt_and_no_step(office):
    office.host.secrets["llm"] = "kiwi 2048/x"
    office.crm.pages["/echo"] = "<!doctype html><title>A long title ending in kiwi 2048/x</title><p>kiwi 2048/x"
    models = f"models: {{default: {json.dumps(office.model.spec | {'api_key_secret': 'llm'})}}}"
    await office.run(navigate("/echo?p=kiwi+2048%2Fx"), call("extract"), done(), models=models)

    assert "[secret]" in office.model.prompts[1].page
    assert "kiwi" not in "".join(prompt.everything for prompt in office.model.prompts) + str(office.host.steps)
    assert office.model.prompts[0].headers["authorization"] == "Bearer kiwi 2048/x"


@pytest.mark.parametrize(
    ("reply", "limits", "error", "message", "prompts"),
    [
        (search, Limits(), GaveUp, "repeated the same step", 6),
        (search, Limits(steps=4), GaveUp, "4 steps", 3),
        ("I would rather not.", Limits(), GaveUp, "no usable answer", 3),
        ({"action": []}, Limits(), GaveUp, "at least one action", 3),
        (HttpError(401), Limits(), Failed, "refused the API key", 1),
    ],
)
async def test_a_model_that_gets_nowhere_is_stopped(office, reply, limits, error, message, prompts):
    office.model.otherwise = reply
    with pytest.raises(error, match=message):
        await office.run(path="/reports", limits=limits)
    assert len(office.model.prompts) == prompts


async def test_a_bad_reply_is_explained_and_the_model_may_go_on(office):
    answer = await office.run("{broken", call("done"), done("Fine"), path="/reports")

    assert answer.text == "Fine"
    assert "could not be used" in office.model.prompts[1].text
    assert "'text' is a required property" in office.model.prompts[2].text


async def test_a_kill_switch_or_a_stop_holds_against_a_reply_that_is_on_its_way(office):
    def halting(_prompt):
        office.host.halts = Halts(controllers=frozenset({"crm_contact_search"}))
        return search

    def stopping(_prompt):
        office.host.halts, office.host.stopped = Halts(), True
        return search

    with pytest.raises(Stopped):
        await office.run(halting, stopping, path="/reports")
    assert office.crm.requests == []
    assert len(office.host.denials) == 1
