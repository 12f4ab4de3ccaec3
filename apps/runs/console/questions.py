"""The inbox, and answering from it or from a session's page."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from apps.accounts.access import user_of
from apps.runs.actions import logins, questions
from apps.runs.console.layout import page, telling_refusals
from apps.runs.console.timeline import describe
from apps.runs.models import Approval
from apps.runs.revisions import policy_numbered
from apps.runs.visibility import answerable_questions

MOST_SHOWN = 50


@never_cache
@login_required
def inbox(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    waiting = list(questions.inbox(user).select_related("exchange")[:MOST_SHOWN])
    policies = {number: policy_numbered(number) for number in {each.session.revision for each in waiting}}
    context = {
        "questions": [describe(each, policies[each.session.revision]) for each in waiting],
        "decided": Approval.objects.filter(answered_by=user.username).select_related("session").order_by("-pk")[:10],
    }
    return page(request, "inbox", context)


@sensitive_post_parameters("password")
@login_required
@require_POST
def reply(request: HttpRequest, pk: int) -> HttpResponse:
    user, given = user_of(request), request.POST
    question = get_object_or_404(answerable_questions(user), pk=pk)
    approve = {"yes": True, "no": False}.get(given.get("approve", ""))
    with telling_refusals(request), transaction.atomic():
        questions.reply(question, user, approve=approve, text=given.get("text", ""))
        if question.kind == "login" and approve and given.get("password"):
            logins.save_login(user, question.system, username=given.get("username", ""), password=given["password"])
        if "inbox" in given:
            messages.success(request, _("Your answer was sent."))
    return redirect("console-inbox") if "inbox" in given else redirect("console-session", question.session_id)
