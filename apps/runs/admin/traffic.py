"""Rules from traffic: what was refused or unclaimed, with a button for each rule that could cover it."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from apps.accounts.access import actor_of, admin_page
from apps.admin_frame import framed
from apps.audit.actor import Actor, Duty
from apps.registry import serving
from apps.registry.models import Revision
from apps.runs.actions import traffic
from apps.runs.console.layout import telling_refusals
from apps.runs.models import TrafficShape
from apps.runs.models.fields import storable
from apps.runs.shapes import READS
from remit.policy.compiled import Policy

SHAPES_PER_PAGE = 20


@admin_page()
def shapes(request: HttpRequest) -> HttpResponse:
    settled, system = bool(request.GET.get("settled")), storable(request.GET.get("system", ""))
    rows = TrafficShape.objects.exclude(settled="") if settled else TrafficShape.objects.filter(settled="")
    if system:
        rows = rows.filter(Q(system=system) | Q(system="", on_screen=system))
    shown = Paginator(rows, SHAPES_PER_PAGE).get_page(request.GET.get("page"))
    draft, actor = serving.policy_of(serving.draft_revision()), actor_of(request)
    context = {"shown": shown, "cards": [_card(shape, draft, actor) for shape in shown], "systems": draft.systems}
    return framed(
        request, "runs/admin/traffic.html", title=_("Rules from traffic"), settled=settled, system=system, **context
    )


@admin_page(Duty.EDITOR)
@require_POST
def settle(request: HttpRequest, pk: int) -> HttpResponse:
    shape = get_object_or_404(TrafficShape, pk=pk)
    with telling_refusals(request):
        if revision := _apply(shape, request):
            message = _("Saved as revision {number}. It takes effect once it is released.")
            messages.success(request, message.format(number=revision.number))
    return redirect(f"{reverse('traffic')}?{request.GET.urlencode()}")


def _apply(shape: TrafficShape, request: HttpRequest) -> Revision | None:
    actor, given = actor_of(request), request.POST
    reason, path = given.get("reason", ""), given.get("path", "")
    match given.get("do"):
        case "read":
            return traffic.declare_read(shape, actor=actor, reason=reason, path=path)
        case "origin":
            return traffic.allow_origin(shape, actor=actor, reason=reason)
        case "claim":
            return traffic.claim_for(shape, given.get("controller", "").strip(), actor=actor, reason=reason, path=path)
        case "ignore" | "restore" as wish:
            traffic.ignore(shape, actor=actor, ignored=wish == "ignore")
            return None
    raise Http404


def _card(shape: TrafficShape, draft: Policy, actor: Actor) -> dict[str, Any]:
    named = draft.controllers_naming(shape.system) if shape.system else []
    return {
        "shape": shape,
        "editable": actor.may_edit(shape.owner or None),
        "is_read": shape.method in READS,
        "controllers": [key for key in named if shape.system in draft.controllers[key].allowed_business_systems],
    }
