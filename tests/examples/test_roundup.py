import pytest

from tests.fixtures.configs import make_policy
from tests.fixtures.model_server import call, choose, click, navigate, type_into
from tests.fixtures.sessions import MemoryHost

pytestmark = [pytest.mark.browser, pytest.mark.model, pytest.mark.server]
RESOLVE = [choose("status", "resolved"), click("Submit Changes")]


async def test_a_junior_reads_and_adds_notes_by_controller_and_by_hand(roundup, work, model_server):
    host = await work(
        roundup.config,
        "junior",
        roundup.url,
        call("roundup_list", assignee="jun"),
        call("roundup_note", ticket=4, note="已报修"),
        navigate(roundup.url + "issue1"),
        type_into("@note", "Called the carrier."),
        click("Submit Changes"),
        navigate(roundup.url + "issue4"),
    )

    assert [row["ID"] for row in host.steps_of("call")[0].output] == ["1", "4"]
    assert "A-2291" in model_server.prompts[-1].page
    assert (roundup.ticket(1), roundup.ticket(4)["messages"]) == ({"status": "in-progress", "messages": 2}, 2)
    assert (host.questions, host.stopped_by) == ([], [])


async def test_only_the_lead_can_resolve_or_export_by_clicking(roundup, work):
    export = navigate(roundup.url + "issue?%40action=export_csv&@columns=title")

    junior = await work(roundup.config, "junior", roundup.url + "issue2", *RESOLVE, export)
    assert (roundup.ticket(2)["status"], junior.stopped_by) == ("chatting", ["roundup_resolve", "roundup_export"])

    lead = await work(roundup.config, "lead", roundup.url + "issue2", *RESOLVE, export)
    assert (roundup.ticket(2)["status"], lead.stopped_by) == ("resolved", [])
    assert [step.action for step in lead.steps_of("request")] == ["roundup_resolve", "roundup_export"]


async def test_a_ticket_is_read_with_no_model(roundup, open_session):
    host = MemoryHost(logins={"roundup": roundup.logins["junior"]})

    async with open_session(make_policy(roundup.config), ["junior"], host) as session:
        assert "A-2291" in (await session.run("Show ticket 4", roundup.url)).text
