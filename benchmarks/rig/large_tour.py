"""Opens every page of an install, makes the calls that write, and runs the commands."""

import json
import re
import time
from contextlib import ExitStack
from functools import partial

from django.db import connection
from django.test import Client

from apps.accounts.actions import find_user
from apps.changes.request import pending
from apps.evals.actions import score_pending
from apps.evals.models import Setup
from apps.registry import serving
from apps.registry.models import Controller
from benchmarks.rig.large_addresses import TASK, addresses
from tests.fixtures.stack import Install

PAGE, SAVE, COMMAND, START = 300, 500, 1000, 5000  # targets, in milliseconds
_SLOW = 1  # seconds; what takes longer is repeated less


def time_requests(table, repeats):
    client = Client(headers={"host": "localhost"})
    client.force_login(find_user("p0"))
    assert pending().evidence
    score_pending()
    for address in addresses():
        _time(table, re.sub(r"[0-9a-f-]{36}", "ID", address), partial(_open, client, address), repeats, PAGE)
    for name, work, target in _writes(client):
        _time(table, name, work, repeats, target)


def _time(table, name, work, repeats, target):
    if table.only not in name:
        return
    queries = []
    work()
    start = time.perf_counter()
    with connection.execute_wrapper(lambda execute, *query: queries.append(query) or execute(*query)):
        work()
    slow = time.perf_counter() - start > _SLOW
    table.add(name, lambda _: work(), min(repeats, 2) if slow else repeats, target, len(queries))


def _open(client, address):
    assert client.get(address, follow=True).status_code == 200, address


def _writes(client):
    def post(call, **body):
        response = client.post(f"/api/v1/{call}", body, content_type="application/json")
        assert response.status_code in (200, 201), response.content
        return response.json()

    def start_and_stop():
        assert post(f"sessions/{post('sessions', task='Find Elm', url=TASK['url'])['id']}/stop")["status"] == "stopped"

    def save():
        row, before = Controller.objects.get(key="s1_c1"), serving.draft_revision().number
        form = {"spec": json.dumps(row.data | {"version": f"1.0.{before}"}), "opened_at": row.revision_id}
        assert client.post(row.get_absolute_url(), form | {"reason": "Edit"}).status_code == 302
        assert serving.draft_revision().number == before + 1

    def put():
        draft = client.get("/api/v1/config")
        config, options = draft.json(), {"content_type": "application/json", "headers": {"If-Match": draft["ETag"]}}
        config["controllers"]["s1_c2"]["version"] = f"1.0.{serving.draft_revision().number}"
        assert client.put("/api/v1/config?reason=Edit", config, **options).status_code == 200

    return [
        ("POST /api/v1/explain", lambda: post("explain", **TASK), PAGE),
        ("POST /api/v1/search", lambda: post("search", system="s1", query="Elm"), PAGE),
        ("POST /api/v1/sessions, then stop it", start_and_stop, PAGE),
        ("Save a controller", save, SAVE),
        (
            "Save a controller, then open /admin/changes/",
            lambda: (save(), _open(client, "/admin/changes/")),
            SAVE + PAGE,
        ),
        ("Save by GET and PUT /api/v1/config", put, PAGE + SAVE),
    ]


def time_commands(table, home, scratch):
    install = Install(home, REMIT_MODELS_BIND=f"unix:{scratch}/models.sock")
    exported = scratch / "exported"
    commands = [
        ("--help", [], 3, COMMAND),
        ("user list", [], 3, None),
        ("config export", [exported], 1, None),
        ("config check", [exported], 3, COMMAND),
        ("audit verify", [], 1, None),
    ]
    for name, paths, repeats, target in commands:
        if table.only in f"remit {name}":
            if name == "config check" and not exported.exists():
                install.cli("config", "export", exported)
            given = [*name.split(), *paths]
            table.add(f"remit {name}", lambda _, given=given: install.cli(*given), repeats, target)
    if table.only in (name := "remit up, until it serves"):
        Setup(pk=1, weekly=False).save()  # a weekly run would open the systems, which do not exist
        with ExitStack() as stack:
            table.add(name, lambda _: stack.enter_context(install.running()), 1, START)
