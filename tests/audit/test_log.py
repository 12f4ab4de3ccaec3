import csv
import io
import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.management import call_command
from django.db import DatabaseError, connection, transaction

from apps.audit import triggers
from apps.audit.actor import REMIT, Actor
from apps.audit.log import record
from apps.audit.models import Entry, seal_of
from apps.audit.verifying import verify
from tests.fixtures.audit_log import drop_triggers


@pytest.fixture
def log(db):
    for number in range(1, 7):
        record("thing.done", actor=REMIT, subject=f"thing:{number}", reason="因为\0\ud800")


def run(*statements):
    with transaction.atomic(), connection.cursor() as cursor:
        for statement in statements:
            cursor.execute(statement)


def faults():
    return [(fault.entry, fault.kind) for fault in verify().faults]


def move(old, new):
    return f"UPDATE audit_entry SET number = {new} WHERE number = {old}"


@pytest.mark.parametrize(
    "statement", ["UPDATE audit_entry SET actor = 'x'", "DELETE FROM audit_entry", "UPDATE audit_head SET number = 1"]
)
def test_the_database_refuses_to_change_the_log(log, statement):
    with pytest.raises(DatabaseError, match="append-only"):
        run(statement)
    assert (faults(), verify().entries, verify().warnings) == ([], 6, [])


@pytest.mark.parametrize(
    ("statements", "expected"),
    [
        (["UPDATE audit_entry SET actor = 'x' WHERE number = 3"], [(3, "altered")]),
        (["DELETE FROM audit_entry WHERE number = 3"], [(3, "removed")]),
        (["DELETE FROM audit_entry WHERE number = 1"], [(1, "removed")]),
        ([move(3, 99), move(4, 3), move(99, 4)], [(3, "reordered"), (4, "reordered")]),
        (["DELETE FROM audit_entry WHERE number > 4"], [(5, "cut_off")]),
        (["DELETE FROM audit_entry"], [(1, "cut_off")]),
    ],
)
def test_verify_names_the_place(log, statements, expected):
    drop_triggers()
    run(*statements)
    assert faults() == expected


def test_an_entry_that_was_sealed_again_is_found(log):
    drop_triggers()
    entry = Entry.objects.get(number=3)
    entry.actor = "somebody else"
    entry.seal = seal_of(entry)
    entry.save()
    assert faults() == [(3, "altered")]


def test_writing_on_after_a_cut_does_not_hide_it(log):
    drop_triggers()
    run("DELETE FROM audit_entry WHERE number = 6")
    record("thing.done", actor=REMIT, subject="thing:7")
    assert faults() == [(6, "removed")]


def test_migrating_puts_lost_triggers_back(transactional_db):
    drop_triggers()
    assert verify().warnings
    call_command("migrate", verbosity=0, skip_checks=True)
    assert triggers.missing(connection) == []


def test_concurrent_writers_keep_the_chain_whole(transactional_db):
    def write(writer):
        for _ in range(15):
            record("thing.done", actor=Actor(f"writer{writer}"), subject="thing:1")
        connection.close()

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(write, range(8)))
    assert (verify().entries, faults()) == (120, [])


def test_the_log_is_searched_and_exported_by_those_with_a_duty(log, make_user, api_as, client):
    record("change.overridden", actor=Actor("root"), subject="revision:1", reason="=1+1")
    auditor = make_user("otto", duties=["auditor"])
    api = api_as(auditor)
    assert api_as(make_user("bo")).get("/api/v1/audit").status_code == 403
    assert [row["actor"] for row in api.get("/api/v1/audit?flagged=true").json()["results"]] == ["root"]
    assert api.get("/api/v1/audit?action=thing&search=因为").json()["count"] == 6
    assert api.get("/api/v1/audit?since=Wednesday").status_code == 400
    assert json.loads(api.get("/api/v1/audit/export.json?actor=root").getvalue())[0]["reason"] == "=1+1"
    client.force_login(auditor, "django.contrib.auth.backends.ModelBackend")
    text = client.get("/admin/audit/entry/export.csv?kind=flagged").getvalue().decode("utf-8-sig")
    assert [row["reason"] for row in csv.DictReader(io.StringIO(text))] == ["'=1+1"]
    assert client.post("/admin/audit/entry/1/delete/", {"post": "yes"}).status_code == 403
