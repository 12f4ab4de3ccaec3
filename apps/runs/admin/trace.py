"""One session's whole trace, and saving it as a controller."""

from collections import defaultdict
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from apps.accounts.access import actor_of, admin_page
from apps.admin_frame import framed
from apps.audit.actor import Duty
from apps.runs.actions.saving import save_as_controller
from apps.runs.actions.sessions import stop_session
from apps.runs.console.layout import telling_refusals
from apps.runs.models import Exchange, Outcome, Session
from apps.runs.sweep import sweep_if_lost


def trace(request: HttpRequest, session: Session) -> HttpResponse:
    sweep_if_lost(session)
    actor, rows = actor_of(request), defaultdict(list)
    for row in sorted(_everything_in(session), key=lambda row: row.created_at):
        rows[row.exchange_id].append((row._meta.model_name, row))
    chapters = [
        {"exchange": each, "rows": rows[each.pk], "savable": _is_savable(each, rows[each.pk])}
        for each in session.exchanges.all()
    ]
    rights = {"is_editor": actor.has(Duty.EDITOR), "is_approver": actor.has(Duty.APPROVER)}
    return framed(request, "runs/admin/trace.html", title=_("Trace"), session=session, chapters=chapters, **rights)


@admin_page(Duty.EDITOR)
@require_POST
def save_controller(request: HttpRequest, pk: UUID, number: int) -> HttpResponse:
    exchange, key = get_object_or_404(Exchange, session=pk, number=number), request.POST.get("key", "").strip()
    with telling_refusals(request):
        revision = save_as_controller(exchange, key, actor=actor_of(request), reason=request.POST.get("reason", ""))
        messages.success(request, _("{key} is in the draft. Check its steps, then release it.").format(key=key))
        return redirect("admin:registry_revision_change", revision.pk)
    return redirect("admin:runs_session_change", pk)


@admin_page(Duty.APPROVER)
@require_POST
def stop(request: HttpRequest, pk: UUID) -> HttpResponse:
    stop_session(get_object_or_404(Session, pk=pk), actor=actor_of(request))
    return redirect("admin:runs_session_change", pk)


def _everything_in(session: Session) -> list[Any]:
    return [*session.steps.all(), *session.denials.all(), *session.questions.all()]


def _is_savable(exchange: Exchange, rows: list[tuple[str, Any]]) -> bool:
    from remit.capabilities.recording import can_save

    return exchange.outcome == Outcome.ANSWERED and can_save([row for kind, row in rows if kind == "step"])
