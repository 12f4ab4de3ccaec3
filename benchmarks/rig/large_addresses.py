"""What the tour of a large install opens."""

from datetime import date, timedelta

from django.apps import apps
from django.conf import settings
from django.contrib import admin

from apps.audit.models import Entry
from apps.evals.models import Run
from apps.knowledge.models import Document
from apps.registry import serving
from apps.registry.models import Controller
from apps.runs.models import Denial, Question, Session, Step

TASK = {"request": "Show me the contact called Elm", "url": "https://s1.test/"}
_TRACE_FILTERS = ["controller=s1_c3", "system=s7", "person=p7", "revision=5", "person=p7&system=s8"]


def addresses():
    draft, live = serving.draft_revision().number, serving.live_revision().number
    session = Session.objects.filter(person="p0", status="done").first().pk
    run, past = Run.objects.filter(revision=live, sound=True).first().pk, date.today() - timedelta(days=100)
    pages = [*_registry(draft), *_changes(past), *_evals(run, draft), *_audit(past), *_traces(session)]
    pages += _knowledge()
    return [
        "/admin/",
        *(f"/admin/{m._meta.app_label}/{m._meta.model_name}/" for m in apps.get_models() if _is_listed(m)),
        *(f"/admin/{page}" for page in pages),
        *(
            f"/console/{page}"
            for page in ("", f"{session}/", f"{session}/live/", f"{session}/1.xlsx", "inbox/", "logins/")
        ),
        *(f"/api/v1/{call}" for call in _calls(session, run, draft)),
        *("/account/", "/healthz", "/metrics", "/api/docs", "/api/v1/schema"),
    ]


def whole_reads():
    """Those that send back, or check, all that there is."""
    live, document = serving.live_revision().number, Document.objects.first().pk
    yield from (f"/admin/config/{live}.yaml", f"/admin/knowledge/document/{document}/original/")
    yield from (f"/api/v1/documents/{document}/original", "/admin/audit/entry/export.csv?actor=p7")
    yield from ("/api/v1/audit/export.csv", "/api/v1/audit/export.json", "/api/v1/audit/verify")


def _is_listed(model):
    return admin.site.is_registered(model) and model._meta.app_label in settings.REMIT_APPS


def _registry(draft):
    pages = ["controller/?q=c7", "controller/add/", "controller/s1_c1/change/", "controller/s1_c1/history/"]
    pages += ["controller/s1_c1/delete/", "system/s1/change/", "revision/1/change/", f"revision/{draft}/change/"]
    version = Controller.history.filter(key="s1_c1").last().pk
    pages += [f"controller/versions/{version}/{page}" for page in ("", "restore/")]
    pages += ["controller/deleted/", "controller/?system=s7", "controller/?q=nothing", "system/s1/delete/"]
    pages += ["role/s1_staff/change/", "collection/kb_s1/change/", "suite/main/change/", "case/main_2Fs1_5Fc1/change/"]
    yield from (f"registry/{page}" for page in (*pages, "revision/?q=nothing", f"revision/{draft}/revert/"))
    yield from ("registry/", "config/choices/controllers/?q=c7", "accounts/user/add/", "accounts/user/?q=p7")
    yield from ("connect/", "connect/s1/", "config/", "config/operations/", "accounts/user/1/change/")
    yield from ("try/", f"try/?url={TASK['url']}&roles=s1_staff&request={TASK['request']}")


def _changes(past):
    step = Step.objects.filter(controller="s1_c1").last().pk
    yield from ("changes/", "releases/", "integrity/", "access/", f"access/?at={past}", "access/?person=p7")
    yield from ("access/?q=s7_c3", "access/controllers/s1_c1/", f"access/steps/{step}/")


def _evals(run, draft):
    pages = ["runs/", "runs/new/", f"runs/{run}/", f"revision/{draft}/", "pulse/", "setup/", "cases/import/"]
    pages += [f"runs/{run}/results.{kind}" for kind in ("csv", "json", "xml")]
    pages += ["runs/?view=moved", f"cases/from-session/{Session.objects.first().pk}/"]
    return [f"evals/{page}" for page in (*pages, "cases/dangerous/", "replay/")]


def _knowledge():
    document = Document.objects.last()
    pages = ["document/?q=nothing", "document/?q=77", "document/?collection=kb_s1", "document/add/"]
    pages += [f"document/{document.pk}/change/", f"batch/{document.upload.batch_id}/change/"]
    return [f"knowledge/{page}" for page in (*pages, "knowledgeversion/1/change/")]


def _audit(past):
    filters = [
        "q=Record",
        "q=nothing",
        "q=s7_c3",
        "q=name+Record+777",
        "q=write+denied",
        "q=无",
        "kind=write",
        "kind=halt",
        "kind=flagged",
        "actor=p7",
        "subject=person:p7",
    ]
    filters += ["kind=account&actor=p7", f"at_from_0={past}", f"at_to_0={past}&kind=write", "p=10"]
    yield from (f"audit/entry/?{each}" for each in filters)
    yield f"audit/entry/{Entry.objects.first().pk}/change/"


def _traces(session):
    yield from (f"runs/{model}/?{each}" for model in ("session", "step") for each in _TRACE_FILTERS)
    yield from ("runs/session/?q=nothing", "runs/session/?status__exact=done", "runs/approval/?q=nothing")
    yield from ("runs/step/?kind__exact=intent", "runs/step/?error=timeout", f"runs/session/{session}/change/")
    for model, rows in {"step": Step, "denial": Denial, "approval": Question}.items():
        yield f"runs/{model}/{rows.objects.last().pk}/change/"
    yield from ("traffic/", "traffic/?system=s7", "kill-switches/", "search/?s=contact&extended=1")


def _calls(session, run, draft):
    yield from ("me", "people", "tokens", "secrets", "config", "documents", "uploads", "knowledge-versions")
    yield from ("people/p7", f"documents/{Document.objects.last().pk}", "uploads/1", "knowledge-versions/1")
    yield from ("documents?collection=kb_s1", f"revisions/{draft}/replay", f"sessions/{session}/table.csv")
    yield from ("revisions", "releases", "releases/current", "changes", f"changes/{draft}")
    yield from ("evals/runs", f"evals/runs/{run}", "approvals", "kill-switches")
    yield from ("sessions", "sessions?controller=s1_c3", f"sessions/{session}")
    yield from ("audit", "audit?search=Record", "audit?search=nothing", "audit?action=write", "audit?actor=p7")
