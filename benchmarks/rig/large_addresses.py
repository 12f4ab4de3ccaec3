"""What the tour of a large install opens."""

from datetime import date, timedelta

from django.apps import apps
from django.conf import settings
from django.contrib import admin

from apps.audit.models import Entry
from apps.evals.models import Run
from apps.registry import serving
from apps.runs.models import Session, Step

TASK = {"request": "Show me the s1_c1 called Elm", "url": "https://s1.test/"}
_TRACE_FILTERS = ["controller=s1_c3", "system=s7", "person=p7", "revision=5", "person=p7&system=s8"]


def addresses():
    draft, live = serving.draft_revision().number, serving.live_revision().number
    session = Session.objects.filter(person="p0", status="done").first().pk
    run, past = Run.objects.filter(revision=live, sound=True).first().pk, date.today() - timedelta(days=100)
    pages = [*_registry(draft), *_changes(past), *_evals(run, draft), *_audit(past), *_traces(session)]
    return [
        "/admin/",
        *(f"/admin/{m._meta.app_label}/{m._meta.model_name}/" for m in apps.get_models() if _is_listed(m)),
        *(f"/admin/{page}" for page in pages),
        *(f"/console/{page}" for page in ("", f"{session}/", f"{session}/live/", "inbox/", "logins/")),
        *(f"/api/v1/{call}" for call in _calls(session, run, draft)),
        *("/account/", "/healthz", "/metrics"),
    ]


def _is_listed(model):
    return admin.site.is_registered(model) and model._meta.app_label in settings.REMIT_APPS


def _registry(draft):
    pages = ["controller/?q=c7", "controller/add/", "controller/s1_c1/change/", "controller/s1_c1/history/"]
    pages += ["controller/s1_c1/delete/", "system/s1/change/", "revision/1/change/", f"revision/{draft}/change/"]
    yield from (f"registry/{page}" for page in (*pages, "revision/?q=nothing"))
    yield from ("connect/", "connect/s1/", "config/", "config/operations/", "accounts/user/1/change/")
    yield from ("try/", f"try/?url={TASK['url']}&roles=s1_staff&request={TASK['request']}")


def _changes(past):
    step = Step.objects.filter(controller="s1_c1").last().pk
    yield from ("changes/", "releases/", "integrity/", "access/", f"access/?at={past}", "access/?person=p7")
    yield from ("access/?q=s7_c3", "access/controllers/s1_c1/", f"access/steps/{step}/")


def _evals(run, draft):
    pages = ["runs/", "runs/new/", f"runs/{run}/", f"revision/{draft}/", "pulse/", "setup/", "cases/import/"]
    return [f"evals/{page}" for page in (*pages, "cases/dangerous/", "replay/")]


def _audit(past):
    filters = ["q=Record", "q=nothing", "kind=write", "kind=halt", "kind=flagged", "actor=p7", "subject=session:7"]
    filters += ["kind=account&actor=p7", f"at_from_0={past}&at_from_1=00:00", "p=10"]
    yield from (f"audit/entry/?{each}" for each in filters)
    yield f"audit/entry/{Entry.objects.first().pk}/change/"


def _traces(session):
    yield from (f"runs/{model}/?{each}" for model in ("session", "step") for each in _TRACE_FILTERS)
    yield from ("runs/session/?q=nothing", "runs/session/?status__exact=done", "runs/approval/?q=nothing")
    yield from ("runs/step/?kind__exact=intent", "runs/step/?error=timeout", f"runs/session/{session}/change/")
    yield from ("traffic/", "kill-switches/")


def _calls(session, run, draft):
    yield from ("me", "people", "tokens", "secrets", "config", "documents", "uploads", "knowledge-versions")
    yield from ("revisions", "releases", "releases/current", "changes", f"changes/{draft}")
    yield from ("evals/runs", f"evals/runs/{run}", "approvals", "kill-switches")
    yield from ("sessions", "sessions?controller=s1_c3", f"sessions/{session}")
    yield from ("audit", "audit?search=Record", "audit?search=nothing", "audit?action=write", "audit?actor=p7")
