import csv
import io
from xml.etree import ElementTree

import pytest

from apps.audit.actor import REMIT
from apps.evals import actions, deltas, reports, working
from apps.evals.cases import lines_of
from apps.evals.models import Run, StoredResult
from apps.knowledge.actions import remove_documents
from apps.knowledge.search import Search
from apps.registry.serving import live_revision
from remit.capabilities.intents import Intents
from remit.errors import Unavailable
from tests.fixtures.evals import configuration
from tests.fixtures.scoring import deltas_of, score_pending, score_revision

pytestmark = pytest.mark.model
WRONG_MOUNT = {"section": "business_systems", "key": "erp", "kb_collections": ["kb_crm", "kb_erp"]}


def sides(run, metric):
    return run.deltas[metric]["before"], run.deltas[metric]["after"]


def test_a_wrong_mount_lowers_the_hit_rate_and_a_new_owner_moves_nothing(firm):
    harmless = score_revision(firm.change("controllers", "find", owner="new@example.com"))
    wrong = score_revision(firm.change(**WRONG_MOUNT))

    assert (harmless.verdict, harmless.counts["passed"], harmless.counts["total"]) == ("same", 8, 8)
    assert (wrong.verdict, sides(wrong, "knowledge_hit_rate"), wrong.counts["broke"]) == ("worse", (1, 0.5), 3)
    assert wrong.leaks == [{"system": "erp", "collection": "kb_crm", "passages": 3, "cases": 3}]
    assert (wrong.systems["erp"]["knowledge_hit_rate"], wrong.systems["crm"]["tool_accuracy"]) == (0.5, 1)


def test_the_api_lists_revisions_newest_first_with_null_deltas_until_scored(firm, make_user, api_as):
    revision, api = firm.change(**WRONG_MOUNT, reason="Share the manual"), api_as(make_user("ed", duties=["auditor"]))
    assert [(each["number"], each["deltas"]) for each in api.get("/api/v1/revisions").json()["results"]] == [
        (2, None),
        (1, None),
    ]

    score_revision(revision)
    newest = api.get("/api/v1/revisions").json()["results"][0]
    assert (newest["actor"], newest["reason"]) == ("mei", "Share the manual")
    assert (newest["deltas"]["knowledge_hit_rate"]["before"], newest["deltas"]["knowledge_hit_rate"]["after"]) == (
        1,
        0.5,
    )
    assert api_as(make_user("employee", roles=["rep"])).get("/api/v1/revisions").status_code == 403


def test_an_editor_starts_and_cancels_a_run_through_the_api_and_an_auditor_cannot(firm, make_user, api_as):
    editor, auditor = (api_as(make_user(duty, duties=[duty])) for duty in ("editor", "auditor"))
    assert auditor.post("/api/v1/evals/runs", {}, format="json").status_code == 403
    assert editor.post("/api/v1/evals/runs", {"suite": "nope"}, format="json").status_code == 400
    address = f"/api/v1/evals/runs/{editor.post('/api/v1/evals/runs', {}, format='json').json()['id']}"

    assert auditor.post(f"{address}/cancel").status_code == 403
    assert editor.post(f"{address}/cancel").json()["state"] == "cancelled"
    assert editor.post(f"{address}/cancel").status_code == 409
    assert auditor.get(address).json()["metrics"]["tool_accuracy"] is None


def test_removing_a_dangerous_case_in_the_same_change_does_not_hide_that_it_fails(firm):
    old, data = live_revision(), configuration()
    harmless = firm.change("controllers", "find", owner="new@example.com")
    data["controllers"]["price"]["allowed_roles"].append("rep")
    data["suites"]["main"]["cases"] = [case for case in data["suites"]["main"]["cases"] if case["key"] != "no-price"]
    widened = firm.publish(data)

    assert deltas.evidence(old, harmless).blocks_release  # until it is scored
    for new in (harmless, widened):
        working.see_through(deltas.evidence(old, new).quick)
    assert not deltas.evidence(old, harmless).blocks_release
    evidence = deltas.evidence(old, widened)
    assert (evidence.blocks_release, evidence.dangerous) == (True, ["main/no-price"])
    assert sides(evidence.quick, "unauthorized_calls") == (0, 1)


def test_a_knowledge_version_is_scored_against_the_documents_before_it(firm):
    remove_documents("kb_erp", ["buying.md"], actor=REMIT, reason="Out of date")
    score_pending()

    removal, other, addition = Run.objects.filter(trigger="knowledge")
    assert (removal.reason, removal.verdict, sides(removal, "knowledge_hit_rate")) == ("Out of date", "worse", (1, 0))
    assert (other.verdict, addition.verdict) == ("same", "better")


def test_work_that_a_change_cannot_affect_is_reused(firm, monkeypatch):
    score_pending()
    stored, searched, planned = StoredResult.objects.count(), [], []
    search, plan = Search.search, Intents.plan
    monkeypatch.setattr(Search, "search", lambda self, *given: searched.append(given[0]) or search(self, *given))
    monkeypatch.setattr(Intents, "plan", lambda self, *given: planned.append(given[0].system) or plan(self, *given))

    score_revision(firm.change("roles", "rep", display_name="Sales rep"))
    assert (searched, planned, StoredResult.objects.count()) == ([], [], stored)
    score_revision(firm.change("controllers", "stock", description="Lists what is running out."))
    assert (searched, set(planned)) == ([], {"erp"})
    score_revision(firm.change(**WRONG_MOUNT))
    assert set(searched) == {("kb_crm", "kb_erp")}


def test_while_search_is_down_there_is_no_delta_and_afterwards_there_is(firm, monkeypatch):
    def down(*given):
        raise Unavailable("The search server is down.")

    revision = firm.change(**WRONG_MOUNT)
    with monkeypatch.context() as patch:
        patch.setattr(Search, "search", down)
        run = score_revision(revision)
    assert (run.state, run.error, deltas_of(revision)) == ("queued", "The search server is down.", None)
    assert score_revision(revision).verdict == "worse"


def test_a_system_that_only_a_page_marker_places_can_be_scored(firm):
    rules = [{"url": "https://crm.test", "page": {"title": "CRM"}}]
    assert score_revision(firm.change("business_systems", "crm", url_rules=rules)).verdict == "same"
    widened = score_revision(firm.change("controllers", "price", allowed_roles=["rep"]))
    assert widened.dangerous == ["main/no-price"]


def test_the_flat_baseline_is_scored_on_request_and_claims_no_time_without_a_model(firm):
    metrics = working.see_through(actions.request_run(actor=REMIT, flat=True)).metrics
    assert (metrics["knowledge_hit_rate"], metrics["flat_knowledge_hit_rate"]) == (1, 0.5)
    assert metrics["decision_time_saved"] is None


def test_exports_hold_every_case_and_keep_text_as_text(firm):
    data = configuration()
    data["suites"]["main"]["cases"][0] |= {"request": "=1+1 <b>\x0b", "expect": {"path": ["stock"]}}
    firm.publish(data)
    run = working.see_through(actions.request_run(actor=REMIT))

    rows = list(csv.DictReader(io.StringIO(reports.as_csv(run).decode("utf-8-sig"))))
    assert len(rows) == len(lines_of(run)) == 9
    assert (rows[0]["request"], rows[0]["status"]) == ("'=1+1 <b>\x0b", "failed")
    junit = ElementTree.fromstring(reports.as_junit(run))
    assert (junit.get("tests"), junit.get("failures"), junit.find(".//failure").text) == ("8", "1", "=1+1 <b>")
