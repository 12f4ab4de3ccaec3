"""Saving a change, and the registry's pages, on a large install: `python -m benchmarks.saving [SCALE]`.

At scale 1 it has 200 systems, 5,000 controllers and 10,000 revisions, in a data folder of its own.
"""

import json
import os
import statistics
import sys
import tempfile
import time

from remit_site.boot import boot

REPEATS = 9


def large_configuration(systems):
    data = {"business_systems": {}, "controllers": {}}
    for system in (f"s{number}" for number in range(systems)):
        keys = [f"{system}_c{number}" for number in range(25)]
        rules = [{"url": f"https://{system}.example.com"}]
        data["business_systems"][system] = {"roles": [f"{system}_staff"], "url_rules": rules, "controllers": keys}
        for key in keys:
            data["controllers"][key] = {
                "description": f"Only in {system}. Finds the records of kind {key}.",
                "examples": [f"Show me the {key} called {name}" for name in ("Birch", "Larch", "Willow")],
                "owner": "team@example.com",
                "allowed_business_systems": [system],
                "parameters": {"type": "object", "properties": {"name": {"type": "string", "description": key}}},
                "http": {"path": f"/api/{key}", "query": {"q": "{name}"}},
            }
    return data


def timed(name, work, repeats=REPEATS):
    wall, cpu = [], []
    for number in range(repeats):
        start = time.perf_counter(), time.process_time()
        work(number)
        wall.append((time.perf_counter() - start[0]) * 1000)
        cpu.append((time.process_time() - start[1]) * 1000)
    spread = f"({min(wall):.0f} to {max(wall):.0f})"
    print(f"{name:55}{statistics.median(wall):7.0f} ms {spread:18} CPU {statistics.median(cpu):.0f} ms")


def pad_history(first, count):
    from apps.registry.models import Revision

    copy = {"content_hash": first.content_hash, "actor": "padding", "reason": "Padding"}
    Revision.objects.bulk_create(Revision(number=n, parent_id=n - 1, **copy) for n in range(2, count + 1))


def measure(scale):
    actor = boot()
    from django.test import Client

    from apps.accounts.actions import add_user
    from apps.registry import actions, serving
    from apps.registry.models import Blob, Controller, Revision
    from remit.policy.validation import validate

    config = validate(large_configuration(int(200 * scale)))
    timed("Import", lambda _: actions.replace_draft(config, actor=actor, reason="Set up"), 1)
    timed("First read in a process", lambda _: serving.policy_of(serving.draft_revision()), 1)
    pad_history(serving.draft_revision(), int(10_000 * scale))
    actions.release(serving.draft_revision(), actor=actor, reason="Set up")
    client = Client(SERVER_NAME="127.0.0.1")
    client.force_login(add_user("editor", duties=["editor"], actor=actor))

    def save(number):
        row = Controller.objects.get(key="s1_c1")
        form = {"spec": json.dumps(row.data | {"version": f"1.0.{number}"}), "opened_at": row.revision_id}
        assert client.post(row.get_absolute_url(), form | {"reason": "Edit"}).status_code == 302

    def open_page(url):
        assert client.get(url).status_code == 200

    def stored():
        return sum(map(len, Blob.objects.values_list("text", flat=True)))

    before, revisions = stored(), Revision.objects.count()
    timed("Save a controller", save)
    assert Revision.objects.count() == revisions + REPEATS
    print(f"Stored: {before:,} bytes for the whole, {(stored() - before) // REPEATS:,} for each save")
    timed("Save, and open its page again", lambda n: (save(n), open_page("/admin/registry/controller/s1_c1/change/")))
    pages = [
        "system/",
        "controller/",
        "controller/?q=c7",
        "controller/s1_c1/history/",
        "revision/",
        "revision/1/change/",
    ]
    for url in (*(f"/admin/registry/{page}" for page in pages), "/admin/connect/s1/", "/api/v1/config"):
        timed(url, lambda _, url=url: open_page(url))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["REMIT_HOME"] = home
        measure(float(sys.argv[1]) if sys.argv[1:] else 1)
