"""Whatever people change, through the admin's forms and through the API."""

import json
import re
from functools import partial
from itertools import count

from apps.evals.models import OPEN, Run
from apps.knowledge.models import Batch, Chunk, Document
from apps.registry import serving
from apps.registry.actions import put_parts
from apps.registry.models import Controller, System
from apps.runs.models import TrafficShape
from benchmarks.rig.large_addresses import TASK
from benchmarks.rig.large_history import COLLECTION
from benchmarks.rig.timing import PAGE, SAVE
from remit_site.boot import operator
from tests.fixtures.stack import wait_for

_numbers = count(1)
WHY = {"reason": "Benchmark"}


def await_quiet():
    """Until the workers have indexed and scored everything."""
    wait_for(lambda: not Batch.objects.filter(status__in=("queued", "running")).exists(), 900)
    wait_for(lambda: not Run.objects.filter(state__in=OPEN).exists(), 900)


def case_file():
    return f"key,request,url,roles,system\nnew{next(_numbers)},Show me Elm,https://s1.test/,s1_staff,s1\n"


class Writes:
    def __init__(self, table, visitor, site):
        self.add, self.visitor, self.site = table.add, visitor, site
        self.call, self.post, self.submit = visitor.call, visitor.post, visitor.submit

    def time_all(self):
        for group in (
            self.asking,
            self.sessions,
            self.accounts,
            self.saves,
            self.releases,
            self.files,
            self.documents,
            self.wide_change,
        ):
            group()
            await_quiet()

    def asking(self):
        passages = Chunk.objects.values_list("text", flat=True)[:100].iterator()

        def search(query):
            assert self.post("search", system="s1", query=query)["passages"]

        def explain():
            assert self.post("explain", url=TASK["url"], request=f"{TASK['request']} {next(_numbers)}")["candidates"]

        self.add("POST /api/v1/explain, a new request each time", explain, PAGE)
        self.add("POST /api/v1/search, a new query each time", search, PAGE, lambda: next(passages)[:40])

    def sessions(self):
        task, started = {"task": TASK["request"], "url": self.site}, []

        def answered(session):
            body = wait_for(lambda: (read := self.call("GET", f"sessions/{session}"))["answer"] and read, 30)
            assert "Elm" in body["answer"], body
            return session

        def stop_last():
            while started:
                self.post(f"sessions/{started.pop()}/stop")

        def start(_=None):
            started.append(self.post("sessions", **task)["id"])
            return started[-1]

        def ended():
            stop_last()
            return answered(start())

        def asking():
            stop_last()
            started.append(self.post("sessions", task="Show me the s1 quote called Elm", url=self.site)["id"])
            wait_for(lambda: self.call("GET", f"sessions/{started[-1]}")["status"] == "waiting", 30)
            return started[-1]

        def start_in_console(_):
            started.append(self.submit("/console/", **task).headers["Location"].split("/")[2])

        self.add("POST /api/v1/sessions", start, PAGE, stop_last)
        self.add("POST /console/", start_in_console, PAGE, stop_last)
        self.add("A covered task, from submitting to its answer", lambda _: answered(start()), None, stop_last)
        self.add("POST /api/v1/sessions/ID/reply", self._posting("sessions/{}/reply", approve=False), PAGE, asking)
        for call, body in {"messages": task, "feedback": {"helpful": True}, "stop": {}}.items():
            self.add(f"POST /api/v1/sessions/ID/{call}", self._posting(f"sessions/{{}}/{call}", **body), PAGE, ended)
        self.add("Rate in the console", lambda id: self.submit(f"/console/{id}/control/", do="helpful"), PAGE, ended)
        stop_last()

        def switch_on_and_off():
            self.call("DELETE", f"kill-switches/{self.post('kill-switches', kind='system', key='s7', **WHY)['id']}")

        self.add("Turn a kill switch on and off", switch_on_and_off, PAGE)

    def accounts(self):
        def grant():
            self.call("PATCH", "people/p7", json={"roles": [f"s{next(_numbers) % 10}_staff"], **WHY})

        login = {"username": "p0", "password": "a password"}
        self.add("Sign in (the password hash is slow on purpose)", self.visitor.sign_in, None)
        self.add("POST /api/v1/people", lambda: self.post("people", name=f"new{next(_numbers)}"), PAGE)
        self.add("PATCH /api/v1/people/p7", grant, PAGE)
        self.add("Issue and revoke a token", lambda: self.call("DELETE", f"tokens/{self.post('tokens')['id']}"), PAGE)
        self.add("PUT /api/v1/secrets/key", lambda: self.call("PUT", "secrets/key", json={"value": "kiwi-2048"}), PAGE)
        self.add("PUT /api/v1/logins/s7", lambda: self.call("PUT", "logins/s7", json=login), PAGE)

    def save(self, table=Controller, key="s1_c1", field="timeout_ms"):
        row, before = table.objects.get(key=key), serving.draft_revision().number
        spec = json.dumps(row.data | {field: 1000 + next(_numbers)})
        self.submit(row.get_absolute_url(), spec=spec, opened_at=row.revision_id, **WHY)
        assert serving.draft_revision().number == before + 1
        return before + 1

    def saves(self):
        def connect():
            key = f"new{next(_numbers)}"
            self.submit("/admin/connect/", url=f"https://{key}.test", name=key, key=key, roles="s1_staff", **WHY)

        def declare_a_read(shape):
            self.submit(f"/admin/traffic/{shape.pk}/", do="read", path=shape.path, **WHY)
            assert TrafficShape.objects.get(pk=shape.pk).settled

        def edited_draft():
            config = self.call("GET", "config")
            config["controllers"]["s1_c2"]["version"] = f"1.0.{next(_numbers)}"
            return json.dumps(config)

        def put(body):
            self.call("PUT", "config", content=body, headers={"If-Match": "*", "Content-Type": "application/json"})

        def deltas(_):
            self.save()
            wait_for(lambda: self.call("GET", "revisions?limit=1")["results"][0]["deltas"])

        def import_case():
            self.call("POST", "evals/cases", data={"suite": "main", **WHY}, files={"file": ("new.csv", case_file())})

        self.add("Save a controller", self.save, SAVE)
        self.add("Save a system", lambda: self.save(System, "s1", "display_name"), SAVE)
        self.add("Connect a system", connect, SAVE)
        self.add("Make a rule from traffic", declare_a_read, SAVE, TrafficShape.objects.filter(settled="").first)
        self.add("PUT /api/v1/config", put, SAVE, edited_draft)
        self.add("POST /api/v1/evals/cases", import_case, SAVE)
        self.add("POST /api/v1/revisions/N/revert", self._posting("revisions/{}/revert", **WHY), SAVE, self.save)
        self.add("From a save to its deltas, 200 cases", deltas, None, await_quiet)
        for page in ("/admin/", "/admin/changes/", "/api/v1/changes", "/admin/registry/controller/s1_c1/change/"):
            self.add(f"{page} just after a save", lambda _, page=page: self.visitor.get(page), PAGE, self._save_at_rest)

    def wide_change(self):
        """A controller of every system, so that each recorded call has to be judged again."""

        def save_everywhere():
            await_quiet()
            spec = {"allowed_business_systems": ["*"], "timeout_ms": 1000 + next(_numbers)}
            put_parts({("controllers", "everywhere"): spec}, actor=operator(), **WHY)

        for page in ("/admin/changes/", "/api/v1/changes"):
            name = f"{page} just after a save that reaches every system"
            self.add(name, lambda _, page=page: self.visitor.get(page), PAGE, save_everywhere)
            self.add(f"{page} again", partial(self.visitor.get, page), PAGE)

    def releases(self):
        def scored():
            number = self.save()
            wait_for(lambda: not self.call("GET", "changes")["evals"]["pending"], 900)
            return number

        def release(number):
            return self.post("releases", revision=number, override=True, **WHY)

        def release_in_admin(number):
            live = serving.live_revision().number
            self.submit("/admin/changes/", revision=number, live=live, verb="override", **WHY)

        def released():
            return release(scored())

        def run_and_cancel():
            self.post(f"evals/runs/{self.post('evals/runs', depth='quick')['id']}/cancel")

        self.add("POST /api/v1/changes/N/reviews", self._posting("changes/{}/reviews", kind="asked"), PAGE, scored)
        self.add("POST /api/v1/releases", release, PAGE, scored)
        self.add("Release in the admin", release_in_admin, PAGE, scored)
        self.add("POST /api/v1/explain just after a release", lambda _: self.post("explain", **TASK), PAGE, released)
        self.add("POST /api/v1/releases/rollback", lambda _: self.post("releases/rollback", **WHY), SAVE, released)
        self.add("Start and cancel an eval run", run_and_cancel, PAGE)

    def files(self):
        def edited_file():
            text = self.visitor.get(f"/admin/config/{serving.draft_revision().number}.yaml").text
            return {"files": ("all.yaml", text.replace("Only in s2.", f"Only in s2, {next(_numbers)}.", 1))}

        def preview(files):
            shown = self.submit("/admin/config/", files, stays=True).text
            return dict(re.findall(r'name="(upload)" value="(\w+)"', shown))

        def confirm(kept):
            self.submit("/admin/config/", **kept, **WHY)

        self.add("Upload the whole configuration, and preview it", preview, None, edited_file)
        self.add("Confirm that upload", confirm, SAVE, lambda: preview(edited_file()))

    def documents(self):
        def file():
            return f"note{next(_numbers)}.md", f"# Refunds\n\nA refund over {next(_numbers)} yuan needs a manager."

        def upload():
            return self.call("POST", "documents", data={"collection": COLLECTION, **WHY}, files={"files": file()})

        def upload_in_admin(_):
            self.submit("/admin/knowledge/document/add/", {"chosen": file()}, collection=COLLECTION, **WHY)

        def searchable(_):
            batch = upload()["id"]
            return wait_for(lambda: self.call("GET", f"uploads/{batch}")["version"], 900)

        def scored(_):
            run = Run.objects.filter(name=f"knowledge:{searchable(_)}", sound=True)
            wait_for(run.exists, 900)

        def oldest():
            await_quiet()
            return Document.objects.live().order_by("pk").first().pk

        self.add("From uploading a document until it is indexed", searchable, None, await_quiet)
        self.add("From uploading a document to its deltas", scored, None, await_quiet)
        self.add("POST /api/v1/documents", lambda _: upload(), PAGE, await_quiet)
        self.add("Upload a document in the admin", upload_in_admin, PAGE, await_quiet)
        self.add(
            "DELETE /api/v1/documents/N", lambda pk: self.call("DELETE", f"documents/{pk}", params=WHY), SAVE, oldest
        )

    def _save_at_rest(self):
        await_quiet()
        return self.save()

    def _posting(self, call, **body):
        return lambda which: self.post(call.format(which), **body)
