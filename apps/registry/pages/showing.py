"""What all of the registry's pages share: their frame, their messages, and the step that asks for a reason."""

from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _

from apps.accounts.access import actor_of
from apps.admin_frame import framed
from apps.audit.actor import Duty
from apps.registry import actions, diffs, serving, snapshots
from apps.registry.forms.fields import ReasonForm
from apps.registry.models import Revision
from apps.registry.rows import Plan
from remit.errors import Refused


def page(request: HttpRequest, template: str, refusal: Refused | None = None, **context: Any) -> HttpResponse:
    shared = {"is_editor": actor_of(request).has(Duty.EDITOR)}
    return framed(request, f"registry/{template}.html", refusal, **shared | context)


def saved(request: HttpRequest, before: Revision | None, revision: Revision, to: str) -> HttpResponse:
    if revision == before:
        messages.info(request, _("Nothing changed, so no revision was made."))
    else:
        message = _("Saved as revision {number} ({summary}). It serves nobody until it is released.")
        messages.success(request, message.format(number=revision.number, summary=revision.summary))
    return redirect(next_page(request) or to)


def next_page(request: HttpRequest) -> str | None:
    url = request.GET.get("next", "")
    return url if url.startswith("/") and url_has_allowed_host_and_scheme(url, None) else None


def confirm(
    request: HttpRequest, title: str, plan: Plan, *, to: str, act: Callable[..., Revision] | None = None, **context: Any
) -> HttpResponse:
    """Shows what a plan would change and asks why. `act` stands in for `actions.edit_draft`."""
    form = ReasonForm(request.POST if "reason" in request.POST else None)
    before = serving.draft_revision()
    context |= {"title": title, "form": form, "back": next_page(request) or to}
    try:
        if form.is_valid():
            why = {"actor": actor_of(request), "reason": form.cleaned_data["reason"]}
            return saved(request, before, act(**why) if act else actions.edit_draft(plan, **why), to)
        draft = snapshots.of(before)
        changes = diffs.between_snapshots(draft, draft.with_parts(plan(draft)))
    except Refused as refusal:
        return page(request, "confirm", refusal, **context)
    return page(request, "confirm", changes=changes, **context)
