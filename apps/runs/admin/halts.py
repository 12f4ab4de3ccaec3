"""The kill switches' page."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from apps.accounts.access import actor_of, admin_page
from apps.accounts.models import User
from apps.admin_frame import framed
from apps.audit.actor import Duty
from apps.registry import serving
from apps.runs.actions import halts
from apps.runs.console.layout import telling_refusals
from apps.runs.models import Halt
from apps.runs.models.fields import storable


@admin_page()
def switches(request: HttpRequest) -> HttpResponse:
    actor = actor_of(request)
    if request.method == "POST":
        actor.require(Duty.APPROVER)
        kind, key, reason = (storable(request.POST.get(name, "")).strip() for name in ("kind", "key", "reason"))
        with telling_refusals(request):
            halts.halt(kind, key, actor=actor, reason=reason)
            messages.success(request, _("{key} is stopped.").format(key=key))
        return redirect("kill-switches")
    keys = halts.known_keys(serving.policy_of(serving.live_revision()))
    keys[Halt.Kind.PERSON] = list(User.objects.values_list("username", flat=True))
    kinds = [(kind, keys[kind]) for kind in Halt.Kind] if actor.has(Duty.APPROVER) else []
    return framed(request, "runs/admin/halts.html", title=_("Kill switches"), halts=Halt.objects.all(), kinds=kinds)


@admin_page(Duty.APPROVER)
@require_POST
def lift(request: HttpRequest, pk: int) -> HttpResponse:
    switch = get_object_or_404(Halt, pk=pk)
    halts.lift(switch, actor=actor_of(request))
    messages.success(request, _("{key} may work again.").format(key=switch.key))
    return redirect("kill-switches")
