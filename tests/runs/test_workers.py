"""Sessions on the real engine, with writes counted at the shop."""

import json
import threading

import pytest
from django.db import OperationalError

from apps.accounts.actions import change_user
from apps.audit.actor import REMIT
from apps.audit.models import Entry
from apps.runs.actions import halts, questions, sessions
from apps.runs.models import Session, TrafficShape
from apps.runs.worker import recording
from remit.errors import Forbidden
from tests.fixtures.model_server import click, done
from tests.fixtures.stack import wait_for

pytestmark = pytest.mark.model


def answer_of(session):
    return session.exchanges.latest("number").answer


def approve(session, user, approve=True):
    questions.reply(questions.pending_question(session), user, approve=approve)


def follow_up(workers, session, task):
    sessions.follow_up(session, task, actor=session.user.actor)
    workers.wake()
    return workers.settle(session)


def test_the_api_runs_a_task_and_shows_its_answer_and_steps(workers, mei, shop, api_as):
    api = api_as(mei)
    created = api.post("/api/v1/sessions", {"task": "list the stock", "url": shop.url}, format="json")
    assert (created.status_code, created.data["status"], created.data["answer"]) == (201, "queued", None)

    workers.wake()
    workers.settle(Session.objects.get())

    body = api.get(f"/api/v1/sessions/{created.data['id']}").json()
    assert (body["status"], body["revision"], body["system"], body["denials"]) == ("done", 1, "shop", [])
    assert "茶" in body["answer"]
    assert list(body["table"][0]) == ["sku", "name", "left"]
    assert [step["controller"] for step in body["steps"] if step["kind"] == "call"] == ["shop_stock"]


def test_an_approved_write_is_made_once_and_a_refused_one_never(workers, mei, shop):
    for item, approved in (("tea", True), ("gold", False)):
        session = workers.start(mei, f"order {item}", shop.url)
        assert questions.pending_question(session).values == {"item": item}
        approve(session, mei, approved)
        workers.settle(session)

    assert shop.sent("POST", "/order") == [{"item": "tea"}]
    logged = Entry.objects.filter(subject="controller:shop_order").order_by("number")
    assert [(entry.action, entry.actor) for entry in logged] == [
        ("approval.approved", "mei"),
        ("write.started", "mei"),
        ("write.executed", "mei"),
        ("approval.refused", "mei"),
        ("call.denied", "mei"),
    ]


def test_the_approver_sees_a_masked_argument_and_the_audit_log_does_not(workers, mei, shop, publish):
    def order(item):
        session = workers.start(mei, f"order {item}", shop.url)
        assert questions.pending_question(session).values == {"item": item}
        approve(session, mei)
        workers.settle(session)
        return json.loads(Entry.objects.filter(action="approval.approved").latest("number").details)["values"]

    assert order("tea") == {"item": "tea"}

    publish(shop.yaml.replace("danger_level: high", "danger_level: high\n    masked: [item]"))

    assert order("saffron") == {"item": "***"}
    assert shop.sent("POST", "/order") == [{"item": "tea"}, {"item": "saffron"}]
    assert not Entry.objects.filter(details__contains="saffron").exists()


def test_silence_is_a_refusal(workers, mei, shop, settings):
    settings.REMIT_WAIT_SECONDS = 0.3
    session = workers.start(mei, "order tea", shop.url)

    wait_for(lambda: not workers.settle(session).busy)

    assert (session.questions.get().state, session.outcome) == ("expired", "unanswered")
    assert shop.sent("POST", "/order") == []


def test_a_named_role_approves_in_place_of_the_requester(workers, mei, shop, make_user):
    session = workers.start(mei, "refund tea", shop.url)
    with pytest.raises(Forbidden):
        approve(session, mei)

    approve(session, make_user("boss", roles=["manager"]))

    assert workers.settle(session).outcome == "answered"
    assert shop.sent("POST", "/refund") == [{"item": "tea"}]


def test_a_session_delivered_to_several_workers_writes_once(workers, mei, shop):
    session = sessions.start_session(mei, "order tea", shop.url)
    for _ in range(4):
        workers.wake()

    approve(workers.settle(session), mei)
    workers.settle(session)
    workers.wake()
    workers.shut_down()

    assert (session.questions.count(), shop.sent("POST", "/order")) == (1, [{"item": "tea"}])


def test_sessions_that_wait_for_people_hold_up_no_other(workers, mei, shop):
    waiting = [sessions.start_session(mei, f"order item{number}", shop.url) for number in range(5)]
    quick = sessions.start_session(mei, "list the stock", shop.url)

    workers.wake()  # one process for all six

    assert workers.settle(quick).status == "done"
    assert {workers.settle(session).status for session in waiting} == {"waiting"}
    approve(waiting[2], mei)
    workers.settle(waiting[2])
    assert shop.sent("POST", "/order") == [{"item": "item2"}]


def test_a_shutdown_interrupts_what_waits_and_gives_up_its_claim(workers, mei, shop):
    session = workers.start(mei, "order tea", shop.url)

    workers.shut_down()

    session.refresh_from_db()
    assert (session.status, session.holder, session.questions.get().state) == ("interrupted", "", "expired")
    assert shop.sent("POST", "/order") == []


def test_a_stop_during_a_write_says_that_it_may_have_happened(workers, mei, shop):
    finish = threading.Event()
    shop.pages["/order"] = lambda fields: {"ok": finish.wait(60)}
    session = workers.start(mei, "order tea", shop.url)
    approve(session, mei)
    wait_for(lambda: shop.sent("POST", "/order"))

    sessions.stop_session(session, actor=mei.actor)

    wait_for(lambda: session.refresh_from_db() or not session.holder)
    finish.set()
    assert session.status == "stopped"
    assert "may have happened, so check before you ask again: shop_order" in answer_of(session)


def test_a_paused_session_takes_no_step_until_it_is_resumed(workers, mei, shop):
    session = sessions.start_session(mei, "list the stock", shop.url)
    sessions.pause_session(session, True, actor=mei.actor)
    workers.wake()
    assert (workers.settle(session).status, shop.requests) == ("waiting", [])

    sessions.pause_session(session, False, actor=mei.actor)

    wait_for(lambda: workers.settle(session).status == "done")


def test_a_follow_up_keeps_its_revision_and_takes_the_present_roles(workers, mei, shop, publish):
    session = workers.start(mei, "list the stock", shop.url)
    publish(shop.yaml.replace("browser_core, shop_stock,", "browser_core,"))

    assert follow_up(workers, session, "list the stock").outcome == "answered"
    assert workers.start(mei, "list the stock", shop.url).outcome == "unanswered"

    change_user(mei, roles=[], actor=REMIT)
    assert follow_up(workers, session, "list the stock").outcome == "unanswered"
    assert len(shop.sent("GET", "/stock")) == 2


def test_losing_a_role_while_waiting_voids_the_approval(workers, mei, shop):
    session = workers.start(mei, "order tea", shop.url)
    question = questions.pending_question(session)

    change_user(mei, roles=["visitor"], actor=REMIT)

    wait_for(lambda: workers.settle(session).status == "stopped")
    question.refresh_from_db()
    assert (question.state, shop.sent("POST", "/order")) == ("expired", [])


@pytest.mark.browser
def test_a_follow_up_finds_the_page_as_it_was_left_until_the_browser_closes(workers, mei, shop, settings):
    session = workers.start(mei, "read the board", shop.url)
    assert answer_of(session) == "1"
    assert answer_of(follow_up(workers, session, "read the board")) == "2"

    settings.REMIT_IDLE_BROWSERS = 0
    wait_for(lambda: session.refresh_from_db() or not session.holder)

    assert answer_of(follow_up(workers, session, "read the board")) == "1"  # the same address, freshly opened


@pytest.mark.parametrize(("kind", "key"), [("controller", "shop_order"), ("system", "shop"), ("person", "mei")])
def test_a_kill_switch_reaches_a_running_session_and_holds_until_lifted(workers, mei, shop, kind, key):
    session = workers.start(mei, "order tea", shop.url)

    switch = halts.halt(kind, key, actor=REMIT, reason="Wrong prices")

    assert workers.settle(session).status == "stopped"
    assert "Wrong prices" in answer_of(session)
    if kind == "person":
        with pytest.raises(Forbidden, match="Wrong prices"):
            sessions.start_session(mei, "order tea", shop.url)
    else:
        assert workers.start(mei, "order tea", shop.url).outcome == "unanswered"
    assert shop.sent("POST", "/order") == []

    halts.lift(switch, actor=REMIT)
    approve(again := workers.start(mei, "order tea", shop.url), mei)
    assert workers.settle(again).outcome == "answered"


def test_a_session_rides_out_a_short_database_outage(workers, mei, shop, monkeypatch):
    outages, store_step = [OperationalError("the database is restarting")] * 2, recording.store_step

    def unreliable(*arguments):
        if outages:
            raise outages.pop()
        store_step(*arguments)

    monkeypatch.setattr(recording, "store_step", unreliable)

    session = workers.start(mei, "list the stock", shop.url)

    assert (outages, session.outcome, session.steps.filter(kind="route").count()) == ([], "answered", 1)


def test_a_crash_ends_the_session_without_showing_its_details(workers, mei, shop, monkeypatch, caplog):
    monkeypatch.setattr(recording, "store_step", lambda *arguments: {}["internal detail"])

    session = workers.start(mei, "list the stock", shop.url)

    assert session.status == "failed"
    assert "internal detail" not in answer_of(session)
    assert str(session.pk) in caplog.text


@pytest.mark.browser
@pytest.mark.parametrize("on_submit", ["", "return confirm('Sure?')"])
def test_a_click_that_waits_for_approval_holds_up_no_other_browser(
    workers, mei, shop, publish, model_server, on_submit
):
    publish(shop.yaml + model_server.yaml)
    shop.pages["/"] = shop.pages["/"].replace("<form", f'<form onsubmit="{on_submit}"')
    model_server.script(click("Search"), click("Count"), done("Counted"), done("Searched"))
    waiting = workers.start(mei, "press the second button and then tell me", shop.url)
    assert waiting.status == "waiting"

    other = sessions.start_session(mei, "press the first button and then tell me", shop.url)  # no worker is woken

    assert answer_of(workers.settle(other)) == "Counted"
    assert shop.sent("POST", "/search") == []
    while workers.settle(waiting).busy:
        approve(waiting, mei)
    assert (answer_of(waiting), len(shop.sent("POST", "/search"))) == ("Searched", 1)
    assert TrafficShape.objects.get(method="POST").path == "/search"
