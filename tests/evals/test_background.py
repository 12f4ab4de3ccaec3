"""Lost messages, dead workers, the weekly schedule and notifications."""

from datetime import UTC, datetime, time, timedelta

import pytest
from django.utils import timezone

from apps.audit.actor import REMIT, Actor
from apps.audit.models import Entry
from apps.evals import actions, jobs, quick, schedule, tasks, working
from apps.evals.models import Notice, Run, Setup
from remit.errors import Forbidden
from tests.fixtures.evals import configuration
from tests.fixtures.scoring import score_pending, score_revision

MONDAY_7_IN_SHANGHAI = datetime(2027, 1, 3, 23, tzinfo=UTC)
WRONG_MOUNT = {"section": "business_systems", "key": "erp", "kb_collections": ["kb_crm", "kb_erp"]}


def weekly_run(weeks, depth="quick"):
    actions.configure(actor=REMIT, weekday=0, at=time(7), zone="Asia/Shanghai", depth=depth)
    slot = MONDAY_7_IN_SHANGHAI + timedelta(weeks=weeks)
    Setup.objects.update(scheduled_until=slot - timedelta(hours=1))
    schedule.catch_up(slot)
    return working.see_through(Run.objects.get(trigger="weekly", happened_at=slot))


def test_a_save_queues_its_own_run(bare_firm, django_capture_on_commit_callbacks):
    with django_capture_on_commit_callbacks(execute=True):
        bare_firm.publish({"roles": {"rep": {}}}, reason="Start")
    assert list(Run.objects.values_list("trigger", "reason", "state")) == [("revision", "Start", "queued")]


def test_a_revision_whose_signal_was_lost_is_scored_after_a_sweep(bare_firm):
    bare_firm.publish({"roles": {"rep": {}}})
    assert not Run.objects.exists()
    tasks.sweep()
    tasks.sweep()
    tasks.score()
    assert list(Run.objects.values_list("state", "verdict")) == [("done", "first")]


def test_a_dead_workers_run_is_taken_over_and_its_late_result_is_dropped(bare_firm):
    bare_firm.publish({"roles": {"rep": {}}})
    tasks.sweep()
    stalled = jobs.claim(Run.objects.all())
    tasks.sweep()
    assert jobs.claim(Run.objects.all()) is None

    Run.objects.update(touched_at=timezone.now() - 2 * jobs.DEAD_AFTER)
    tasks.sweep()
    second = jobs.claim(jobs.due(Run.objects.all()))
    jobs.perform(stalled, quick.score)
    assert Run.objects.get().state == "running"
    jobs.perform(second, quick.score)
    assert Run.objects.get().state == "done"


def test_a_run_that_keeps_failing_ends_as_an_error_and_can_be_scored_again(bare_firm):
    bare_firm.publish({"roles": {"rep": {}}})
    tasks.sweep()
    while run := jobs.claim(Run.objects.all()):
        jobs.perform(run, lambda run: 1 / 0)
    run = Run.objects.get()
    assert (run.state, run.attempts, run.deltas) == ("failed", jobs.MAX_ATTEMPTS, None)

    actions.score_again(run, actor=REMIT)
    tasks.score()
    assert Run.objects.get().state == "done"


def test_a_scheduler_restarted_around_the_slot_makes_one_run_and_a_missed_week_shows(bare_firm):
    bare_firm.publish(configuration())
    actions.configure(actor=REMIT, weekday=0, at=time(7), zone="Asia/Shanghai")
    Setup.objects.update(scheduled_until=MONDAY_7_IN_SHANGHAI - timedelta(days=2))
    weekly = Run.objects.filter(trigger="weekly").reverse().values_list("happened_at", "state")

    schedule.catch_up(MONDAY_7_IN_SHANGHAI - timedelta(seconds=1))
    assert not weekly.exists()
    for seconds in (90, 90, 30, 200):
        schedule.catch_up(MONDAY_7_IN_SHANGHAI + timedelta(seconds=seconds))
    schedule.catch_up(MONDAY_7_IN_SHANGHAI + timedelta(weeks=2, hours=3))

    weeks = [MONDAY_7_IN_SHANGHAI + timedelta(weeks=number) for number in range(3)]
    assert list(weekly) == list(zip(weeks, ["fanned_out", "missed", "fanned_out"], strict=True))


@pytest.mark.model
def test_a_weekly_fall_is_pinned_on_the_change_that_caused_it(firm, make_user, client):
    weekly_run(0)
    firm.change("controllers", "find", owner="a@example.com")
    culprit = firm.change(**WRONG_MOUNT, reason="Share the manual")
    firm.add_document("kb_crm", "more.md", "Contacts are kept for five years.")
    firm.change("controllers", "find", owner="b@example.com", release=True)
    score_pending()

    fallen = weekly_run(1)
    tasks.inquire()

    assert fallen.verdict == "worse"
    assert [Run.objects.get(pk=answer["run"]).revision for answer in fallen.inquiry.answers] == [culprit] * 3
    client.force_login(make_user("auditor", duties=["auditor"]))
    page = client.get(fallen.get_absolute_url())
    assert len(page.context["since"]) == 4
    assert "These pass just before it and fail just after: main/ask-0" in page.text


@pytest.mark.model
def test_a_regression_is_mailed_and_posted_and_a_harmless_change_is_not(firm, small_site, mailoutbox):
    hook = small_site({"/hook": {}})
    actions.configure(actor=REMIT, emails=["team@example.com"], webhook=f"{hook.url}/hook?token=t0ps3cret")
    score_revision(firm.change("controllers", "find", owner="new@example.com"))
    score_revision(firm.change(**WRONG_MOUNT))
    score_revision(firm.change("controllers", "find", owner="newer@example.com"))
    tasks.notify()
    tasks.notify()

    [mail], [post] = mailoutbox, hook.sent("POST", "/hook")
    assert "Knowledge hit rate got worse: 100% → 50%." in mail.body
    assert (post["revision"], post["text"]) == (3, mail.body)
    assert "t0ps3cret" not in Setup.current().webhook_encrypted + "".join(
        Entry.objects.values_list("details", flat=True)
    )


@pytest.mark.model
def test_a_webhook_that_is_down_is_tried_again(firm, small_site):
    hook = small_site({"/hook": (500, {}, "")})
    actions.configure(actor=REMIT, webhook=f"{hook.url}/hook")
    score_revision(firm.change(**WRONG_MOUNT))
    tasks.notify()
    assert list(Notice.objects.values_list("state", "error")) == [("queued", "The webhook answered 500.")]

    hook.pages["/hook"] = {}
    Notice.objects.update(touched_at=timezone.now() - 2 * jobs.RETRY_AFTER)
    tasks.notify()
    assert Notice.objects.get().state == "done"


def test_only_an_administrator_lends_an_accounts_logins_to_evals(make_user):
    editor, boss = Actor("ed", frozenset(["editor"])), make_user("boss", roles=["boss"])
    actions.configure(actor=editor, weekday=2, accounts=[])
    with pytest.raises(Forbidden):
        actions.configure(actor=editor, accounts=[boss])
    assert list(actions.configure(actor=REMIT, accounts=[boss]).accounts.all()) == [boss]
