"""What is live, how a gradual release is going, and the way back."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from apps.accounts.access import actor_of, admin_page
from apps.audit.actor import Actor, Duty
from apps.changes import gradual
from apps.changes.actions import releasing, undoing
from apps.changes.pages.frame import number_in, page, revision_in
from apps.changes.request import live_release, up_to
from apps.registry.models import Release
from remit.errors import Refused


@admin_page()
def releases(request: HttpRequest) -> HttpResponse:
    actor, refusal = actor_of(request), None
    if request.method == "POST":
        try:
            messages.success(request, _act(request))
            return redirect("changes-releases")
        except Refused as refused:
            refusal = refused
    comparison = gradual.compare()
    return page(
        request,
        "releases",
        _("Releases"),
        refusal,
        live=live_release(),
        before=undoing.release_before(),
        comparison=comparison,
        shares=_next_shares(comparison.release, actor) if comparison else [],
        holding=sorted(gradual.sessions_holding().items(), key=lambda held: -(held[0] or 0)),
        shown=Paginator(Release.objects.select_related("clearance"), 25).get_page(request.GET.get("page")),
        may_act=actor.has(Duty.EDITOR, Duty.APPROVER),
        is_approver=actor.has(Duty.APPROVER),
    )


def _next_shares(running: Release, actor: Actor) -> list[int]:
    """None while something is in the way: the request's own page says what, and offers the override."""
    return [] if up_to(running.revision).obstacles(actor) else [s for s in releasing.SHARES if s > running.share]


def _act(request: HttpRequest) -> str:
    actor, form = actor_of(request), request.POST
    actor.require(Duty.EDITOR, Duty.APPROVER)
    reason = form.get("reason", "").strip()
    if "share" in form:
        revision, share = revision_in(form.get("revision", "")), number_in(form["share"])
        reason = reason or _("Go on to {share}% of people").format(share=share)
        releasing.release(revision, actor=actor, reason=reason, share=share)
        return _("Revision {number} now serves {share}% of people.").format(number=revision.number, share=share)
    to = revision_in(form.get("to", ""))
    undoing.roll_back(to, actor=actor, reason=reason or _("Return to revision {number}").format(number=to.number))
    return _("Revision {number} serves everyone again, and the draft is reverted.").format(number=to.number)
