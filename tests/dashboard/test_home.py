import random
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from apps.audit.actor import REMIT
from apps.evals import actions
from apps.evals.models import Run
from apps.registry.actions import release
from apps.registry.serving import draft_revision, live_revision
from apps.runs.models import Session
from remit.scoring.metrics import HEADLINE, JUDGED
from tests.fixtures.admin_browser import sign_in
from tests.fixtures.evals import configuration
from tests.fixtures.scoring import score_pending, score_revision


@pytest.fixture
def editor(client, make_user):
    client.force_login(make_user("ed", duties=["editor"]))
    return client


def invent_history(systems, weeks, changes_a_week):
    """Rows as runs leave them, with made-up figures, for tests of the page's size."""
    chance, now, revision = random.Random(weeks), timezone.now(), live_revision()

    def figures(dip=0.0):
        rates = {key: min(1, chance.gauss(0.97 - 0.025 * n, 0.012) - dip) for n, key in enumerate(JUDGED[:3])}
        return rates | {"unauthorized_calls": 3 * (dip > 0.1), "decision_ms": 840, "blocked_attempts": 4}

    def run(days, verdict="same", dip=0.0, **fields):
        moved = JUDGED[int(days) % 3]
        low, high = (0.81, 0.96) if verdict == "better" else (0.96, 0.81)
        deltas = {
            key: {"before": low, "after": high, "verdict": verdict if key == moved else "same"} for key in HEADLINE
        }
        when = now - timedelta(days=days)
        counts = {"total": 20 * systems, "passed": 18 * systems}
        fields = {"state": "done", "sound": True, "metrics": figures(dip), "revision": revision, **fields}
        sizes = dict.fromkeys(JUDGED, 5 * systems)
        return Run(
            happened_at=when, finished_at=when, verdict=verdict, deltas=deltas, counts=counts, sizes=sizes, **fields
        )

    rows = [run(7 * week + 1, trigger="weekly", dip=0.14 * (week % 19 == 8)) for week in range(weeks) if week != 20]
    rows += [run(141, trigger="weekly", state="missed", sound=False, metrics={})] * (weeks > 20)
    for number in range(weeks * changes_a_week):
        verdict = {59: "worse", 54: "better"}.get(number % 67, "same")
        days = 7 * number / changes_a_week + chance.random() + 0.1
        rows.append(run(days, verdict, trigger="revision", actor="mei", reason=f"Change {number}", baseline=revision))
    grid = {f"system-{n:02}": figures(0.2 * (n % 17 == 5)) | {"cases": 20} for n in range(systems)}
    leaks = [{"system": f"system-{n:02}", "collection": f"kb_{n + 1}", "passages": 40 - n, "cases": 9} for n in (5, 22)]
    Run.objects.bulk_create([*rows, run(0, trigger="manual", systems=grid, leaks=leaks)])


def test_an_empty_install_says_what_to_do_first(editor):
    page = editor.get("/admin/").text
    assert 'class="r-button primary" href="/admin/connect/"' in page


@pytest.mark.model
def test_the_tiles_follow_what_is_live_and_the_change_list_follows_the_draft(firm, editor):
    firm.change("business_systems", "erp", "Share the <b>manual</b>", kb_collections=["kb_crm", "kb_erp"])
    score_pending()
    page = editor.get("/admin/").text
    assert all(text in page for text in ("On target", "Share the &lt;b&gt;manual", "100% → 50%", "Not released"))

    firm.change("roles", "rep", display_name="Rep", release=True)
    score_pending()
    page = editor.get("/admin/")
    assert ("1 of 4 targets is missed" in page.text, page.context["leaks"][0]["collection"]) == (True, "kb_crm")
    actions.configure(actor=REMIT, targets=actions.configure(actor=REMIT).targets | {"knowledge_hit_rate": 0.5})
    assert "On target" in editor.get("/admin/").text


def test_real_sessions_give_the_answer_rate_and_the_failing_controllers_owner(bare_firm, editor):
    bare_firm.publish(configuration())
    actions.queueing.catch_up()
    ends = [("answered", None), ("answered", True), ("answered", False), ("unanswered", None)]
    calls = [("", "allow"), ("UPSTREAM_ERROR", "allow"), ("NOT_FOUND", "allow"), ("PERMISSION_DENIED", "deny")]
    for (outcome, helpful), (error, verdict) in zip(ends, calls, strict=True):
        session = Session.objects.create(outcome=outcome, helpful=helpful, ended_at=timezone.now())
        step = {"kind": "call", "controller": "find", "error": error, "verdict": verdict}
        session.steps.create(exchange=session.exchanges.create(number=1), **step)
    Session.objects.create(status="running")

    page = editor.get("/admin/")
    assert (page.context["health"]["answers"], page.context["health"]["failures"]) == ((2, 4), (1, 3))
    assert "crm@example.com" in page.text


def test_a_year_of_runs_takes_no_more_queries_than_a_few_weeks_and_a_missed_week_breaks_the_line(bare_firm, editor):
    def queries():
        editor.get("/admin/")
        with CaptureQueriesContext(connection) as captured:
            return editor.get("/admin/"), len(captured)

    bare_firm.publish(configuration())
    invent_history(systems=3, weeks=15, changes_a_week=10)
    _, few = queries()
    Run.objects.all().delete()
    invent_history(systems=50, weeks=52, changes_a_week=20)
    page, many = queries()
    assert many == few
    assert page.context["trends"]["charts"][0].line.count("M") == 2


@pytest.mark.browser
@pytest.mark.model
def test_the_page_fills_in_a_changes_deltas_by_itself_and_one_click_reaches_the_cases_and_the_diff(
    transactional_db, firm, make_user, live_server, person_page
):
    make_user("ed", duties=["editor"])
    score_pending()
    revision = firm.change("business_systems", "erp", "Share the manual", kb_collections=["kb_crm", "kb_erp"])
    sign_in(person_page, live_server.url, "ed")
    change = person_page.locator(".ev-item", has_text="Share the manual")
    change.get_by_text("Scoring…").wait_for()

    score_revision(revision)
    change.get_by_role("link", name="Knowledge hit rate 100% → 50% worse").click()
    person_page.locator("#diff", has_text="kb_crm").wait_for()
    assert person_page.locator(".ev-case", has_text="Passages came from kb_crm").count() == 3


@pytest.mark.model
def test_a_revision_that_serves_some_people_is_not_called_unreleased(firm, editor):
    firm.change("roles", "rep", display_name="Rep")
    score_pending()
    assert "Not released" in editor.get("/admin/").text

    release(draft_revision(), actor=REMIT, reason="Try it out", share=10)
    page = editor.get("/admin/").text
    assert ("Gradual release" in page, "Not released" in page) == (True, False)
