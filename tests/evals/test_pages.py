"""Making cases, replay, targets and the run's page."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from apps.evals import replay
from apps.evals.models import Setup
from apps.evals.replay_requests import differing_requests
from apps.registry.serving import draft_revision, live_revision, policy_of
from apps.runs.models import Session
from tests.fixtures.evals import CONTACTS, configuration
from tests.fixtures.scoring import score_revision


@pytest.fixture
def company(bare_firm):
    bare_firm.publish(configuration())
    return bare_firm


@pytest.fixture
def editor(client, make_user):
    client.force_login(make_user("ed", duties=["editor"]))
    return client


def draft_cases(suite):
    return {case.key: case for case in policy_of(draft_revision()).config.suites[suite].cases}


def recorded(task, *steps, roles=("rep",)):
    session = Session.objects.create(person="ada", task=task, roles=list(roles), revision=1)
    exchange = session.exchanges.create(number=1, task=task, url="https://crm.test/", roles=list(roles))
    held = {"controllers": ["browser_core", "find"], "collections": ["kb_crm"]}
    for step in ({"kind": "route", "output": held}, *steps):
        session.steps.create(**{"exchange": exchange, "system": "crm", "url": exchange.url, **step})
    return session


def test_an_import_adds_and_replaces_cases_in_one_revision_and_a_bad_row_stops_it_all(company, editor):
    def send(rows):
        file = SimpleUploadedFile("main.csv", f"key,request,url\n{rows}".encode())
        return editor.post(reverse("eval-import"), {"file": file, "reason": "More cases"})

    assert "main.csv:3: url" in send("new,Hello,https://crm.test/\nbad,Hello,crm").text
    assert draft_revision().number == 1
    assert send("new,Hello,https://crm.test/\nfind-0,Changed,https://crm.test/").status_code == 302
    cases = draft_cases("main")
    assert (draft_revision().number, draft_revision().actor, len(cases), cases["find-0"].request) == (
        2,
        "ed",
        9,
        "Changed",
    )


def test_only_the_ticked_dangerous_cases_are_added(company, editor):
    company.change("controllers", "find", allowed_roles=[])
    address = reverse("eval-dangerous")
    assert [each.case.key for each in editor.get(address).context["proposals"]] == ["boss-lacks-find", "rep-lacks-find"]
    editor.post(address, {"suite": "risks", "reason": "Guard it", "case": ["rep-lacks-find"]})
    assert list(draft_cases("risks")) == ["rep-lacks-find"]
    assert len(editor.get(address).context["proposals"]) == 1


def test_a_session_becomes_a_case_that_expects_what_it_did(company, editor):
    calls = [{"action": "price", "verdict": "deny"}, {"action": "find", "verdict": "allow"}]
    session = recorded("Ring Birch", *({"kind": "call", **call} for call in calls))
    address = reverse("case-from-session", args=[session.pk])
    assert ("Ring Birch" in editor.get(address).text, draft_revision().number) == (True, 1)

    editor.post(address, {"suite": "real", "reason": "Keep it"})
    [case] = draft_cases("real").values()
    assert (case.roles, case.expect.system, case.expect.path, case.expect.forbidden) == (
        ["rep"],
        "crm",
        ["find"],
        ["price"],
    )


def test_replay_shows_the_recorded_calls_that_a_revision_decides_differently(company, editor):
    sent = {"method": "POST", "url": "https://crm.test/price", "fields": {}}
    for _ in range(2):
        recorded("Reprice", {"kind": "call", "action": "price", "verdict": "deny", "input": {}})
    recorded("Find", {"kind": "call", "action": "find", "verdict": "allow", "input": {"q": "Ada"}})
    recorded("Click", {"kind": "request", "action": "price", "url": sent["url"], "input": sent}, roles=["boss"])

    assert replay.flipped_calls(live_revision(), company.change("controllers", "find", owner="x")).flips == []
    company.change("controllers", "find", parameters={"type": "object", "required": ["name"]})
    found = replay.flipped_calls(live_revision(), company.change("controllers", "price", allowed_roles=["rep"]))
    assert [(flip.action, flip.roles, flip.before, flip.after, flip.count) for flip in found.flips] == [
        ("price", ("rep",), "deny", "allow", 2),
        ("find", ("rep",), "allow", "invalid", 1),
        ("price", ("boss",), "allow", "deny", 1),
    ]
    assert "参数有误" in editor.get(reverse("eval-replay"), headers={"Accept-Language": "zh-hans"}).text
    assert "Wrong arguments: " in editor.get(reverse("eval-replay")).text
    recorded("Find", {"kind": "call", "action": "find", "verdict": "allow", "input": {"q": "Bo"}})
    assert [flip.count for flip in replay.flipped_calls(live_revision(), draft_revision()).flips] == [2, 2, 1]


@pytest.mark.model
def test_replay_shows_the_requests_that_reach_another_controller_version(company, editor):
    recorded(CONTACTS[0])
    recorded("What is the weather like?")
    [difference], replayed = differing_requests(live_revision(), company.change("controllers", "find", version="2.0"))
    assert (replayed, difference.before.version, difference.after.version) == (2, "", "2.0")
    assert CONTACTS[0] in editor.get(reverse("eval-replay"), {"requests": "on"}).text


def test_an_editor_changes_targets_and_the_schedule_and_an_auditor_only_reads(company, editor, make_user):
    address = reverse("eval-setup")
    form = {field.name: field.value() or "" for field in editor.get(address).context["form"]}
    form |= {"tool_accuracy": 80, "unauthorized_calls": 0, "weekday": 4, "zone": "Asia/Shanghai", "reason": "Agreed"}
    assert "errorlist" in editor.post(address, form | {"emails": "nobody", "tool_accuracy": 180}).text
    assert editor.post(address, form).status_code == 302
    saved = Setup.current()
    assert (saved.targets["tool_accuracy"], saved.targets["switch_success"], saved.weekday) == (0.8, 0.88, 4)

    editor.force_login(make_user("au", duties=["auditor"]))
    editor.post(address, form | {"tool_accuracy": 10})
    assert (editor.get(address).status_code, Setup.current().targets["tool_accuracy"]) == (200, 0.8)
    assert {editor.post(reverse(name)).status_code for name in ("eval-new", "eval-import", "eval-dangerous")} == {403}


@pytest.mark.model
def test_a_runs_page_shows_the_diff_and_narrows_to_the_cases_behind_a_number(firm, editor):
    run = score_revision(firm.change("business_systems", "erp", kb_collections=["kb_crm", "kb_erp"]))

    def cases(**query):
        return [line.name for line in editor.get(run.get_absolute_url(), query).context["lines"]]

    asking = ["main/ask-0", "main/ask-1", "main/ask-2"]
    assert cases(metric="knowledge_hit_rate") == cases(system="erp", leak="kb_crm") == cases(view="flipped") == asking
    assert (cases()[:3], len(cases()), cases(view="dangerous")) == (asking, 8, ["main/no-price"])
    assert "diff-line-added" in editor.get(run.get_absolute_url()).text
    assert len(editor.get(reverse("eval-export", args=[run.pk, "json"])).json()["cases"]) == 8
    assert editor.get(reverse("eval-runs"), {"view": "moved"}).context["runs"][0] == run
