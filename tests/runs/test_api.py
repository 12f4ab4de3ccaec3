from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from apps.audit.actor import REMIT
from apps.runs.actions import halts
from apps.runs.ending import end_with_answer
from apps.runs.models import Question, Session
from apps.runs.worker import standing
from remit.agent import ports

ORDER = ports.Question("approval", "Sure?", "shop", "shop_order", {"item": "tea"})
REFUND = ports.Question("approval", "Sure?", "shop", "shop_refund", {"item": "tea"}, approver_role="manager")


def post(api, path, **body):
    return api.post(f"/api/v1/{path}", body, format="json")


@pytest.mark.parametrize(
    "body",
    [
        {},
        {"task": "  "},
        {"task": "x" * 20_001},
        {"task": "a\0b"},
        {"task": ["list"]},
        {"task": "list", "url": "file:///etc/hostname"},
        {"task": "list", "url": "shop.test/orders"},
        {"task": "list", "url": "https://mei:kiwi@shop.test/"},
    ],
)
def test_a_bad_request_is_refused_and_queues_nothing(api_as, mei, body):
    assert post(api_as(mei), "sessions", **body).status_code == 400
    assert not Session.objects.exists()


def test_a_task_needs_a_release_and_a_free_place(api_as, make_user, publish, shop, settings):
    api, settings.REMIT_SESSIONS_PER_PERSON = api_as(make_user("li")), 1
    assert "released" in post(api, "sessions", task="list").data["detail"]

    publish(shop.yaml)

    assert [post(api, "sessions", task="list").status_code for _ in range(2)] == [201, 409]


def test_people_see_only_their_own_sessions_and_an_auditor_changes_none(api_as, mei, make_user, claimed, store):
    claim = claimed()
    store(claim, ports.Step("browser", "shop", screenshot=b"jpeg"))
    standing.pose(claim, ORDER)
    path = f"sessions/{claim.session.pk}"
    picture = api_as(mei).get(f"/api/v1/{path}").data["steps"][0]["screenshot"]
    stranger, auditor = api_as(make_user("li", roles=["clerk"])), api_as(make_user("ada", duties=["auditor"]))

    for api, read, written in ((stranger, 404, 404), (auditor, 200, 403)):
        assert {api.get(url).status_code for url in (f"/api/v1/{path}", picture)} == {read}
        assert api.get("/api/v1/sessions").data["count"] == (read == 200)
        for verb in ("reply", "messages", "stop", "pause", "resume", "feedback"):
            assert post(api, f"{path}/{verb}", approve=True, task="x", helpful=True).status_code == written, verb

    assert post(api_as(mei), f"{path}/stop").data["status"] == "stopped"


def test_a_waiting_session_shows_its_question_and_takes_one_answer(api_as, mei, claimed):
    standing.pose(claim := claimed(), ORDER)
    api, path = api_as(mei), f"sessions/{claim.session.pk}"
    body = api.get(f"/api/v1/{path}").data
    assert (body["status"], body["question"]["values"]) == ("waiting", {"item": "tea"})

    assert post(api, f"{path}/reply", text="yes").status_code == 400
    assert post(api, f"{path}/messages", task="next").status_code == 409
    assert [post(api, f"{path}/reply", approve=True).status_code for _ in range(2)] == [200, 409]

    body = api.get(f"/api/v1/{path}").data
    assert (body["status"], body["question"]) == ("running", None)


def test_an_answer_to_one_question_cannot_approve_the_next(api_as, mei, claimed):
    first = standing.pose(claim := claimed(), ORDER)
    assert post(api_as(mei), f"approvals/{first.pk}", approve=True).status_code == 200
    standing.pose(claim, ORDER)

    assert post(api_as(mei), f"approvals/{first.pk}", approve=True).status_code == 409

    assert (Question.objects.last().state, Session.objects.get().status) == ("open", "waiting")


def test_an_answer_that_comes_too_late_approves_nothing(api_as, mei, claimed):
    question = standing.pose(claim := claimed(), ORDER)
    Question.objects.update(expires_at=timezone.now())

    assert post(api_as(mei), f"approvals/{question.pk}", approve=True).status_code == 409
    assert not standing.collect_reply(claim, question).approved


def test_nobody_approves_their_own_request_for_a_named_role(api_as, make_user, claimed):
    asker, colleague = (make_user(name, roles=["manager"]) for name in ("wei", "boss"))
    standing.pose(claim := claimed(user=asker), REFUND)
    reply = f"sessions/{claim.session.pk}/reply"
    assert [api_as(user).get("/api/v1/approvals").data["count"] for user in (asker, colleague)] == [0, 1]

    assert post(api_as(asker), reply, approve=True).status_code == 403
    assert post(api_as(make_user("root", administrator=True)), reply, approve=True).status_code == 403
    assert post(api_as(colleague), reply, approve=True).data["answered_by"] == "boss"


def test_a_requester_can_withdraw_what_waits_for_a_named_role(api_as, mei, claimed):
    question = standing.pose(claimed(), REFUND)

    assert post(api_as(mei), f"approvals/{question.pk}", approve=False).data["state"] == "refused"


def test_an_unplaced_page_takes_only_an_offered_system(api_as, mei, claimed):
    question = standing.pose(claimed(), ports.Question("system", "Which?", options={"shop": "The Shop"}))

    assert post(api_as(mei), f"approvals/{question.pk}", text="depot").status_code == 400
    assert post(api_as(mei), f"approvals/{question.pk}", text=" the shop").data["reply"] == "shop"


def test_an_old_session_takes_follow_ups_only_while_its_rules_still_serve(api_as, mei, claimed, publish, shop):
    old = [claimed(), claimed()]
    for claim in old:
        end_with_answer(claim.live, ports.Answer("Done"))
    Session.objects.update(created_at=timezone.now() - timedelta(days=2))
    assert post(api_as(mei), f"sessions/{old[0].session.pk}/messages", task="more").data["status"] == "queued"

    publish(shop.yaml.replace("Shop manager", "Manager"))

    assert post(api_as(mei), f"sessions/{old[1].session.pk}/messages", task="more").status_code == 409


def test_sessions_are_filtered(api_as, mei, claimed, store):
    store(used := claimed(), ports.Step("call", "shop", action="shop_stock"))
    end_with_answer(claimed().live, ports.Answer("Done"))

    def found(query):
        return [each["id"] for each in api_as(mei).get(f"/api/v1/sessions?{query}").data["results"]]

    assert found("controller=shop_stock") == found("system=shop") == found("status=running") == [str(used.session.pk)]
    assert (len(found("revision=1&person=mei")), found("revision=2"), found("until=2001-01-01T00:00Z")) == (2, [], [])
    assert api_as(mei).get("/api/v1/sessions?revision=one").status_code == 400


def test_reading_a_session_costs_the_same_queries_however_long_it_is(api_as, mei, claimed, store):
    api, claim, counts = api_as(mei), claimed(), []
    for _ in range(2):
        for _ in range(5):
            store(claim, ports.Step("call", "shop", action="shop_stock"))
        with CaptureQueriesContext(connection) as queries:
            steps = api.get(f"/api/v1/sessions/{claim.session.pk}").data["steps"]
        counts.append(len(queries))

    assert counts[0] == counts[1]
    assert api.get(f"/api/v1/sessions/{claim.session.pk}?after={steps[-2]['id']}").data["steps"] == steps[-1:]


def test_only_an_approver_uses_the_kill_switch_and_only_on_what_exists(api_as, mei, make_user):
    approver, editor = (api_as(make_user(duty, duties=[duty])) for duty in ("approver", "editor"))
    order = {"kind": "controller", "key": "shop_order", "reason": "Wrong prices"}

    assert [post(api, "kill-switches", **order).status_code for api in (api_as(mei), editor)] == [403, 403]
    assert post(approver, "kill-switches", **order | {"key": "shop_odrer"}).status_code == 400
    made = post(approver, "kill-switches", **order)
    assert (made.status_code, post(approver, "kill-switches", **order).status_code) == (201, 409)
    lift = f"/api/v1/kill-switches/{made.data['id']}"
    assert [api.delete(lift).status_code for api in (editor, approver)] == [403, 204]


def test_a_person_under_the_kill_switch_approves_nothing(api_as, make_user, claimed):
    question, boss = standing.pose(claimed(), REFUND), api_as(make_user("boss", roles=["manager"]))
    switch = halts.halt("person", "boss", actor=REMIT, reason="Lost laptop")
    assert post(boss, f"approvals/{question.pk}", approve=True).status_code == 403

    halts.lift(switch, actor=REMIT)
    assert post(boss, f"approvals/{question.pk}", approve=True).status_code == 200
