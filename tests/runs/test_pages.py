"""The console's and the admin's pages, without a browser."""

import csv
import io
import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from openpyxl import load_workbook

from apps.accounts.vault import read_login
from apps.registry import serving
from apps.runs import shapes
from apps.runs.ending import end_with_answer
from apps.runs.models import Session, Step
from apps.runs.worker import recording, standing
from remit.agent import ports

MARKUP = "<script>alert(1)</script>"
TABLE = [{"name": "=1+1", "left": -4, "id": 12345678901234567}, {"name": "茶\x01", "left": "-3.5", "note": " @SUM(A1)"}]
HELD = {"controllers": ["shop_stock"], "collections": []}


@pytest.fixture
def traced(claimed, store, shop):
    """A finished session with every kind of row, and markup wherever a page or a person could put it."""

    def traced():
        claim, element = claimed(MARKUP), {"element": {"label": MARKUP}}
        store(claim, ports.Step("route", "depot", output=HELD))
        store(claim, ports.Step("route", "shop", output=HELD, message=MARKUP))
        store(claim, ports.Step("decide", "shop", input={"user": MARKUP}, prompt_tokens=1000, completion_tokens=50))
        store(claim, ports.Step("browser", "shop", shop.url, "click", input=element, screenshot=b"jpeg"))
        store(claim, ports.Step("call", "shop", action="shop_stock", input={"items": MARKUP}))
        recording.store_denial(claim, ports.Denial("request", MARKUP, MARKUP, "shop"))
        standing.pose(claim, ports.Question("approval", MARKUP, "shop", MARKUP, {MARKUP: MARKUP}))
        end_with_answer(claim.live, ports.Answer(MARKUP, table=[*TABLE, {"name": MARKUP}]))
        standing.pose(claimed(), ports.Question("approval", MARKUP, "shop", "shop_order", {"items": MARKUP}))
        shapes.count([ports.Traffic("POST", shop.url, f"/{claim.exchange.pk}x", {MARKUP: []}, "shop", "shop", True)])
        return claim.session

    return traced


def test_pages_keep_text_as_text_and_do_not_grow_with_the_data(client, mei, traced):
    mei.is_superuser = True
    mei.save()
    client.force_login(mei)
    session = traced()
    console = ["", "inbox/", "logins/", f"{session.pk}/", f"{session.pk}/live/"]
    admin = [f"runs/{name}/" for name in ("session", "step", "denial", "approval", f"session/{session.pk}/change")]
    paths = [f"/console/{path}" for path in console] + [f"/admin/{p}" for p in (*admin, "traffic/", "kill-switches/")]

    def visit(path):
        with CaptureQueriesContext(connection) as queries:
            page = client.get(path)
        assert page.status_code == 200, path
        assert MARKUP not in page.text, path
        return len(queries)

    few = {path: min(visit(path), visit(path)) for path in paths}
    for _ in range(3):
        traced()
    assert {path: visit(path) for path in paths} == few


def test_the_console_shows_nobody_elses_session_and_the_admin_needs_a_duty(client, mei, make_user, traced):
    session = traced()
    picture = Step.objects.exclude(screenshot="").get().pk
    paths = [f"/console/{path}" for path in (f"{session.pk}/", f"{session.pk}/1.csv", f"pictures/{picture}.jpg")]

    assert {client.get(path).status_code for path in paths} == {302}
    client.force_login(make_user("li", roles=["clerk"]))
    assert {client.get(path).status_code for path in paths} == {404}
    assert client.post(f"/console/{session.pk}/control/", {"do": "unhelpful"}).status_code == 404
    client.force_login(mei)
    assert {client.get(path).status_code for path in paths} == {200}
    assert client.get(f"/admin/runs/session/{session.pk}/change/").status_code == 302


def test_the_live_part_marks_a_switch_and_is_empty_until_something_changes(client, mei, traced):
    client.force_login(mei)
    session = traced()
    page = client.get(f"/console/{session.pk}/live/")
    assert "Switched to Shop" in page.text
    again = (f"/console/{session.pk}/live/", {"version": page.context["version"]})
    assert client.get(*again).status_code == 204

    client.post(f"/console/{session.pk}/", {"task": "and then?"})

    assert "and then?" in client.get(*again).text


def test_a_downloaded_table_holds_no_formula(client, mei, traced):
    client.force_login(mei)
    path = f"/console/{traced().pk}/1"

    rows = list(csv.reader(io.StringIO(client.get(f"{path}.csv").content.decode("utf-8-sig"))))
    assert rows[:3] == [
        ["name", "left", "id", "note"],
        ["'=1+1", "-4", "12345678901234567", ""],
        ["茶\x01", "-3.5", "", "' @SUM(A1)"],
    ]
    sheet = load_workbook(io.BytesIO(client.get(f"{path}.xlsx").content)).active
    assert [(cell.value, cell.data_type) for cell in sheet[2][:3]] == [
        ("=1+1", "s"),
        (-4, "n"),
        ("12345678901234567", "s"),
    ]


def test_the_admin_filters_steps_and_adds_up_tokens_and_cost(client, make_user, publish, shop, traced):
    publish(shop.yaml + "models: {default: {model: m, base_url: 'http://llm.test', input_price: 2, output_price: 10}}")
    traced(), traced()
    client.force_login(make_user("ada", duties=["auditor"]))

    def steps(query):
        return len(client.get(f"/admin/runs/step/?{query}").context["cl"].result_list)

    assert (steps("controller=shop_stock&person=mei&revision=2"), steps("system=depot")) == (2, 2)
    assert steps("revision=1") == steps("revision=x") == steps("person=li") == 0
    totals = client.get("/admin/runs/session/?controller=shop_stock").context["totals"]
    assert totals == {"sessions": 2, "prompt_tokens": 2000, "completion_tokens": 100, "cost": pytest.approx(0.005)}
    trace = client.get(f"/admin/runs/step/{Step.objects.first().pk}/change/", follow=True)
    assert "/admin/registry/revision/2/change/" in trace.text


def test_an_editor_saves_a_session_as_a_controller_for_the_roles_that_ran_it(client, make_user, traced):
    save, form = f"/admin/sessions/{traced().pk}/1/save/", {"key": "shop_count", "reason": "No model needed"}
    client.force_login(make_user("ada", duties=["auditor"]))
    assert client.post(save, form).status_code == 403

    client.force_login(make_user("eda", duties=["editor"]))
    client.post(save, form)

    draft = serving.policy_of(serving.draft_revision())
    assert draft.controllers["shop_count"].implementation == "browser"
    holds = ["shop_count" in draft.at_home("shop", frozenset([role])).controllers for role in ("clerk", "manager")]
    assert holds == [True, False]


def test_a_login_is_saved_shown_to_nobody_and_removed(client, mei):
    client.force_login(mei)

    page = client.post("/console/logins/", {"system": "shop", "username": "m", "password": "kiwi-2048"}, follow=True)
    client.post("/console/logins/", {"system": "payroll", "username": "m", "password": "kiwi-2048"})

    assert (read_login(mei, "shop").password, read_login(mei, "payroll")) == ("kiwi-2048", None)
    assert "kiwi-2048" not in page.text
    client.post("/console/logins/", {"system": "shop", "forget": "1"})
    assert read_login(mei, "shop") is None


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_uploaded_state_keeps_only_the_systems_own_cookies(client, mei, encoding):
    client.force_login(mei)
    cookies = [{"name": "sid", "value": "1", "domain": domain} for domain in ("127.0.0.1", ".bank.test")]
    state = SimpleUploadedFile("state.json", json.dumps({"cookies": cookies}).encode(encoding))

    client.post("/console/logins/", {"system": "shop", "state": state})

    assert [cookie["domain"] for cookie in read_login(mei, "shop").state["cookies"]] == ["127.0.0.1"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"sid=1", "not JSON"), (b'{"cookies": [{}]}', "cookies.0.name"), (b'{"cookies": []}', "holds nothing for")],
)
def test_a_file_that_is_no_usable_state_is_refused_with_the_cause(client, mei, content, cause):
    client.force_login(mei)

    page = client.post("/console/logins/", {"system": "shop", "state": SimpleUploadedFile("s", content)}, follow=True)

    assert cause in page.text
    assert read_login(mei, "shop") is None


def test_a_sign_in_question_is_answered_with_a_login(client, mei, claimed):
    client.force_login(mei)
    question = standing.pose(claimed(), ports.Question("login", "Sign in", "shop"))

    client.post(f"/console/inbox/{question.pk}/", {"approve": "yes", "username": "m", "password": "kiwi"})

    assert (read_login(mei, "shop").password, Session.objects.get().status) == ("kiwi", "running")
