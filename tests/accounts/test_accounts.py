import json

import pytest

from apps.accounts import actions, vault
from apps.accounts.models import SavedLogin, Secret, User
from apps.audit.actor import REMIT
from apps.audit.models import Entry
from remit.agent.ports import Login
from remit.errors import Refused


def logged():
    return list(Entry.objects.order_by("number").values_list("actor", "action"))


def test_only_an_administrator_grants_and_a_grant_to_oneself_is_flagged(make_user, api_as):
    boss, editor = make_user("boss", administrator=True), make_user("ed", duties=["editor"])
    assert api_as(editor).patch("/api/v1/people/ed", {"duties": ["approver"]}, format="json").status_code == 403
    assert api_as(boss).patch("/api/v1/people/ed", {"roles": ["rep"]}, format="json").json()["roles"] == ["rep"]
    api_as(boss).patch("/api/v1/people/boss", {"roles": ["rep"]}, format="json")
    grants = [line for line in logged() if "granted" in line[1]]
    assert grants == [("boss", "account.granted"), ("boss", "account.self_granted")]


def test_the_last_administrator_stays(make_user):
    boss = make_user("boss", administrator=True)
    with pytest.raises(Refused, match="last administrator"):
        actions.change_user(boss, actor=boss.actor, is_superuser=False)
    make_user("second", administrator=True)
    actions.remove_user(boss, actor=REMIT)
    assert not User.objects.filter(username="boss").exists()


def test_a_token_works_until_it_is_revoked_and_is_stored_hashed(make_user, api_as, client):
    user = make_user("rep")
    made = api_as(user).post("/api/v1/tokens", {"name": "script"}, format="json").json()
    bearer = {"Authorization": f"Bearer {made['token']}"}
    assert client.get("/api/v1/me", headers=bearer).json()["name"] == "rep"
    assert made["token"] not in str(list(user.tokens.values()))
    assert api_as(make_user("other")).delete(f"/api/v1/tokens/{made['id']}").status_code == 404
    assert api_as(user).delete(f"/api/v1/tokens/{made['id']}").status_code == 204
    assert client.get("/api/v1/me", headers=bearer).status_code == 401


def test_wrong_passwords_lock_an_account_until_it_gets_a_new_one(make_user, client):
    user = make_user("rep")

    def attempt(password):
        return client.post("/login/", {"username": "rep", "password": password}).status_code

    assert [attempt("wrong") for _ in range(5)][-1] == 429
    assert attempt("pass-rep") == 429
    actions.set_password(user, "another-one", actor=REMIT)
    assert attempt("another-one") == 302
    assert {"account.sign_in_refused", "account.locked_out", "account.signed_in"} <= {line[1] for line in logged()}


def test_too_many_calls_are_slowed(make_user, api_as, monkeypatch):
    from django.core.cache import cache
    from rest_framework.throttling import UserRateThrottle

    cache.clear()
    monkeypatch.setattr(UserRateThrottle, "THROTTLE_RATES", {"user": "2/minute"})
    api = api_as(make_user("rep"))
    assert [api.get("/api/v1/me").status_code for _ in range(3)] == [200, 200, 429]


def test_secrets_are_encrypted_survive_rotation_and_never_come_out(make_user, api_as, settings, tmp_path):
    settings.REMIT_ENCRYPTION_KEY_FILE = keys = tmp_path / "keys"
    keys.write_text("old-key\n")
    editor, auditor = make_user("ed", duties=["editor"]), make_user("au", duties=["auditor"])
    assert api_as(auditor).put("/api/v1/secrets/llm", {"value": "x"}, format="json").status_code == 403
    answer = api_as(editor).put("/api/v1/secrets/llm", {"value": "kiwi-2048"}, format="json")
    vault.save_login(editor, "crm", Login("ed", "kiwi-2048"), actor=editor.actor)

    assert vault.rotate_key(actor=REMIT) == 2
    keys.write_text(keys.read_text().replace("old-key", ""))
    assert vault.read_secret("llm") == vault.read_login(editor, "crm").password == "kiwi-2048"
    assert vault.read_login(auditor, "crm") is None
    stored = [list(model.objects.values()) for model in (Secret, SavedLogin, Entry)]
    assert "kiwi" not in json.dumps([stored, answer.json(), api_as(editor).get("/api/v1/secrets").json()], default=str)


def test_an_administrator_adds_a_person_in_the_admin(make_user, client, publish):
    publish("roles: {rep: {}}")
    client.force_login(make_user("boss", administrator=True))
    form = {"username": "new", "roles": ["rep"], "is_active": "on", "new_password": "long-enough-1", "reason": "Joined"}
    assert client.post("/admin/accounts/user/add/", form).status_code == 302
    user = User.objects.get(username="new")
    assert (user.roles, user.check_password("long-enough-1")) == (["rep"], True)
    assert (
        client.post(f"/admin/accounts/user/{user.pk}/change/", {"duties": ["auditor"], "reason": "Moved"}).status_code
        == 302
    )
    entry = Entry.objects.first()
    assert (entry.actor, entry.reason, json.loads(entry.details)["after"]["duties"]) == ("boss", "Moved", ["auditor"])


def test_a_chosen_language_follows_the_account(make_user, client):
    user = make_user("rep")
    client.force_login(user)
    client.post("/language/", {"language": "zh-hans"})
    del client.cookies["django_language"]
    assert '<html lang="zh-hans">' in client.get("/account/").text
