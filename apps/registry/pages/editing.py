"""The page on which one part is added or changed."""

import json
from functools import partial
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from apps.accounts.access import actor_of
from apps.registry import actions, diffs, linting, rights, serving, snapshots
from apps.registry.edits import spec_of
from apps.registry.forms.description import describe
from apps.registry.forms.part import PartForm, keeping_numbers
from apps.registry.labels import label_of
from apps.registry.merging import merge
from apps.registry.models import Part
from apps.registry.pages.extras import extras, initial_data
from apps.registry.pages.showing import next_page, page, saved
from apps.registry.plans import saving
from apps.registry.snapshots import Data
from remit.errors import Conflict, Refused
from remit.policy.problems import InvalidConfig, Problem


def edit(request: HttpRequest, table: type[Part], row: Part | None) -> HttpResponse:
    if request.method != "POST":
        given = {"key": "default"} if table.section == "models" and not table._default_manager.exists() else {}
        given |= {name: request.GET[name] for name in ("key", "suite") if name in request.GET}
        return _show(request, table, row, _form(table, row, row.data if row else initial_data(request, table), given))
    form = PartForm(request.POST, section=table.section, adding=row is None)
    if not form.is_valid():
        return _show(request, table, row, form)
    try:
        return _save(request, table, row, form.cleaned_data)
    except Conflict as conflict:
        return _show_conflict(request, table, row, form.cleaned_data, conflict)
    except InvalidConfig as invalid:
        key = row.key if row else _new_key(form.cleaned_data)
        return _show(request, table, row, form, problems=[_placed(table, key, each) for each in invalid.problems])
    except Refused as refusal:
        return _show(request, table, row, form, refusal)


def generated(request: HttpRequest, table: type[Part], **more: Any) -> dict[str, Any]:
    """What the script needs to draw the form."""
    spec = spec_of(table.section)
    return {"root": spec.__name__, "groups": describe(spec), "only": request.GET.getlist("field"), **more}


def _save(request: HttpRequest, table: type[Part], row: Part | None, sent: dict[str, Any]) -> HttpResponse:
    key = row.key if row else _new_key(sent)
    data = sent["spec"] | ({"key": key.partition("/")[2]} if table.section == "cases" else {})
    if row:
        plan = partial(saving.change, (table.section, key), keeping_numbers(data, row.data), sent["opened_at"])
    else:
        plan = partial(saving.add, (table.section, key), data, switch_on=sent.get("switch_on", False))
    before = serving.draft_revision()
    revision = actions.edit_draft(plan, actor=actor_of(request), reason=sent["reason"])
    for warning in _warnings(table, key) if next_page(request) else ():  # the part's own page shows them itself
        messages.warning(request, f"{key}: {warning.message}")
    return saved(request, before, revision, table(key=key).get_absolute_url())


def _warnings(table: type[Part], key: str) -> list[Problem]:
    live = snapshots.of(serving.live_revision()).config
    return linting.about(serving.policy_of(serving.draft_revision()), table.section, key, live)


def _new_key(sent: dict[str, Any]) -> str:
    return "/".join(sent[name] for name in ("suite", "key") if name in sent)


def _form(table: type[Part], row: Part | None, data: Data | None, initial: dict[str, Any]) -> PartForm:
    initial = {**initial, "spec": json.dumps(data or {}, ensure_ascii=False), "opened_at": row and row.revision_id}
    return PartForm(initial=initial, section=table.section, adding=row is None)


def _show_conflict(
    request: HttpRequest, table: type[Part], row: Part | None, sent: dict[str, Any], conflict: Conflict
) -> HttpResponse:
    """Opens the other editor's version with this editor's changes on top, so that saving again undoes nothing."""
    key = row.key if row else ""
    now = table._default_manager.filter(key=key).first()
    opened = table.history.filter(key=key, revision=sent["opened_at"]).first()
    base = json.loads(opened.spec) if opened else {}
    merged, clashes = merge(table.section, base, sent["spec"], now.data) if now else (sent["spec"], [])
    form = _form(table, now, merged, {"reason": sent["reason"], "key": key})
    theirs = [diffs.PartChange(table.section, key, base, now.data if now else None)]
    lost = [label_of(field, spec_of(table.section).__name__) for field in dict.fromkeys(clashes)]
    return _show(request, table, now, form, conflict, theirs=theirs, lost=lost)


def _placed(table: type[Part], key: str, problem: Problem) -> dict[str, Any]:
    """A problem, with its path inside the form and that path in words."""
    own = ("suites", key.partition("/")[0], "cases") if table.section == "cases" else (table.section, key)
    if problem.path[: len(own)] != own:
        return {"path": [], "place": "", "message": str(problem)}
    path = problem.path[4 if table.section == "cases" else 2 :]
    words = [
        str(step + 1) if isinstance(step, int) else label_of(step, spec_of(table.section).__name__) for step in path
    ]
    return {"path": path, "place": " › ".join(words), "message": problem.message}


def _show(
    request: HttpRequest,
    table: type[Part],
    row: Part | None,
    form: PartForm,
    refusal: Refused | None = None,
    **context: Any,
) -> HttpResponse:
    policy = serving.policy_of(serving.draft_revision())
    more = extras(policy, table, row)
    return page(
        request,
        "part",
        refusal,
        title=row.key if row else _("New {noun}").format(noun=table._meta.verbose_name),
        opts=table._meta,
        original=row,
        form=form,
        back=next_page(request),
        editable=row is None or rights.may_edit(actor_of(request), table.section, row.key, row.data, policy.router),
        warnings=_warnings(table, row.key) if row else [],
        generated=generated(request, table, switches=more.pop("switches", None), problems=context.get("problems")),
        **more,
        **context,
    )
