"""The row is the job: claims, the sweep, and retention."""

import logging
import time
from datetime import timedelta

import pytest
from django.core.files.storage import default_storage
from django.utils import timezone

from apps.audit.models import Entry
from apps.runs import retention, sweep, waking
from apps.runs.actions import sessions
from apps.runs.ending import end_with_answer
from apps.runs.models import Session, Step
from apps.runs.worker import claims
from apps.runs.worker.heartbeat import heartbeat
from remit.agent import ports
from tests.fixtures.stack import free_port


def ago(**span):
    return timezone.now() - timedelta(**span)


def lose_worker(claim):
    Session.objects.filter(pk=claim.session.pk).update(heartbeat_at=ago(minutes=5))


@pytest.fixture
def wake_ups(monkeypatch):
    sent = []
    monkeypatch.setattr(sweep, "wake", lambda times=1: sent.append(times))
    return sent


def test_a_session_is_claimed_once_and_the_oldest_first(mei):
    first, second = (sessions.start_session(mei, task) for task in ("first", "second"))

    assert claims.claim_oldest().session == first
    assert claims.claim(first.pk) is None
    assert claims.claim_oldest().session == second
    assert claims.claim_oldest() is None


def test_the_sweep_interrupts_a_lost_session_and_names_its_writes(claimed, store, wake_ups):
    lost, alive = claimed(), claimed()
    for kind, action in (("intent", "shop_order"), ("call", "shop_order"), ("intent", "shop_refund")):
        store(lost, ports.Step(kind, "shop", action=action, writes=True))
    lose_worker(lost)

    sweep.sweep()

    assert dict(Session.objects.values_list("pk", "status")) == {
        lost.session.pk: "interrupted",
        alive.session.pk: "running",
    }
    answer = lost.session.exchanges.get().answer
    assert "These writes were made: shop_order." in answer
    assert "may have happened, so check before you ask again: shop_refund." in answer
    assert (wake_ups, claims.claim_oldest()) == ([], None)


def test_a_worker_that_was_given_up_for_lost_can_neither_write_nor_answer(claimed, store):
    claim = claimed()
    lose_worker(claim)
    sweep.sweep()

    with pytest.raises(ports.Stopped):
        store(claim, ports.Step("intent", "shop", action="shop_order", writes=True))
    end_with_answer(claim.live, ports.Answer("Ordered"))

    assert (Session.objects.get().status, Step.objects.count()) == ("interrupted", 0)


def test_a_stopped_request_cannot_write_on_the_strength_of_its_follow_up(claimed, store, mei):
    stopped = claimed()
    sessions.stop_session(stopped.session, actor=mei.actor)
    sessions.follow_up(stopped.session, "list the stock", actor=mei.actor)

    with pytest.raises(ports.Stopped):
        store(stopped, ports.Step("intent", "shop", action="shop_order", writes=True))
    assert claims.claim_oldest() is None

    claims.release(stopped)
    assert claims.claim_oldest().exchange.task == "list the stock"


def test_a_follow_up_for_a_lost_worker_goes_to_another(claimed, mei, wake_ups):
    claim = claimed()
    end_with_answer(claim.live, ports.Answer("Done"))
    sessions.follow_up(claim.session, "and again", actor=mei.actor)
    lose_worker(claim)

    sweep.sweep()

    assert claims.claim_oldest().exchange.task == "and again"


def test_reading_a_lost_session_shows_the_truth_without_the_scheduler(claimed, api_as, mei):
    lose_worker(claim := claimed())

    assert api_as(mei).get(f"/api/v1/sessions/{claim.session.pk}").data["status"] == "interrupted"


def test_the_sweep_wakes_workers_for_rows_whose_message_was_lost(mei, wake_ups):
    sessions.start_session(mei, "list the stock")
    sweep.sweep()
    assert wake_ups == []

    Session.objects.update(queued_at=ago(minutes=1))
    sweep.sweep()
    assert wake_ups == [1]


def test_a_broker_that_is_down_is_logged_and_is_no_error(monkeypatch, caplog):
    from celery import Celery

    monkeypatch.setattr(waking, "current_app", Celery(broker=f"redis://127.0.0.1:{free_port()}", set_as_current=False))

    with caplog.at_level(logging.WARNING):
        waking.wake()

    assert "sessions stay queued" in caplog.text


def test_the_heartbeat_goes_on_while_the_session_blocks_its_thread(transactional_db, claimed, settings):
    settings.REMIT_STALE_SECONDS = 0.2
    lose_worker(claim := claimed())

    with heartbeat(lambda: [claim]):
        while Session.objects.get().heartbeat_at < ago(minutes=1):
            time.sleep(0.01)

    assert Session.objects.get().status == "running"


def test_whatever_a_page_holds_is_stored(claimed, store):
    store(claimed(), ports.Step("call", "shop", "http://a/\0", "x" * 500, output={"z\0": "\ud800", "a": float("nan")}))

    step = Step.objects.get()
    assert (step.url, len(step.controller)) == ("http://a/\ufffd", 100)
    assert list(step.output.items()) == [("z\0", "\ufffd"), ("a", None)]


def test_retention_deletes_old_screenshots_then_old_traces_and_never_the_log(claimed, store):
    pictures = {}
    for days in (1, 30, 500):
        store(claim := claimed(), ports.Step("intent", "shop", action="shop_order", screenshot=b"jpeg"))
        claim.session.steps.update(created_at=ago(days=days))
        claim.held.update(status="done", ended_at=ago(days=days))
        pictures[days] = claim.session.steps.get().screenshot.name

    retention.delete_expired()

    assert [days for days, name in pictures.items() if default_storage.exists(name)] == [1]
    assert [bool(step.screenshot) for step in Step.objects.all()] == [True, False]
    assert Entry.objects.filter(action="write.started").count() == 3
