"""Answering what a session asked."""

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from apps.accounts.models import User
from apps.runs import auditing
from apps.runs.actions.sessions import MAX_TASK_LENGTH, require_not_halted
from apps.runs.models import Question, Session, Status
from remit.errors import Conflict, Forbidden, Refused

State = Question.State


def open_questions() -> QuerySet[Question]:
    return Question.objects.filter(state=State.OPEN, expires_at__gt=timezone.now()).select_related("session")


def inbox(user: User) -> QuerySet[Question]:
    """What waits for this person: their own sessions' questions, and others' that need one of their roles."""
    own = Q(session__user=user)
    return open_questions().filter((own & Q(approver_role="")) | (~own & Q(approver_role__in=user.roles)))


def may_approve(question: Question, user: User) -> bool:
    is_requester = question.session.user_id == user.pk
    return question.approver_role in user.roles and not is_requester if question.approver_role else is_requester


def pending_question(session: Session) -> Question:
    question = open_questions().filter(session=session).first()
    if question is None:
        raise Conflict(_("This session is not waiting for an answer."))
    return question


@transaction.atomic
def reply(question: Question, user: User, *, approve: bool | None = None, text: str = "") -> None:
    """A requester can always withdraw by refusing, even where someone else must approve."""
    withdraws = approve is False and question.session.user_id == user.pk
    if not (withdraws or may_approve(question, user)):
        raise Forbidden(_who_may_answer(question))
    require_not_halted(user)
    state, text = _meaning(question, approve, text.strip())
    # The session is locked before the question, as everywhere, so that a stop at this moment cannot deadlock.
    Session.objects.filter(pk=question.session_id, status=Status.WAITING).update(status=Status.RUNNING)
    answer = {"state": state, "reply": text, "answered_by": user.username, "answered_at": timezone.now()}
    if not open_questions().filter(pk=question.pk).update(**answer):
        raise Conflict(_("This was already answered, or the session has stopped waiting for it."))
    auditing.record_decision(question, state, user.actor)


def _who_may_answer(question: Question) -> str:
    if question.approver_role:
        message = _("Someone other than {name}, with the role {role}, must approve this.")
    else:
        message = _("Only {name} can do this, because it is their session.")
    return message.format(name=question.session.person, role=question.approver_role)


def _meaning(question: Question, approve: bool | None, text: str) -> tuple[str, str]:
    if len(text) > MAX_TASK_LENGTH:
        raise Refused(_("An answer can have up to {limit} characters.").format(limit=MAX_TASK_LENGTH))
    if approve is False:
        return State.REFUSED, text
    if question.kind in ("approval", "login"):
        if approve is None:
            raise Refused(_('This question needs a yes or a no: send "approve" as true or false.'))
        return State.APPROVED, text
    if not text:
        raise Refused(_('This question needs an answer in words: send "text".'))
    return State.ANSWERED, _chosen_option(question.options, text) if question.options else text


def _chosen_option(options: dict[str, str], text: str) -> str:
    if text in options:
        return text
    named = [key for key, name in options.items() if text.casefold() in (key.casefold(), name.casefold())]
    if len(named) != 1:
        raise Refused(_("Choose one of: {options}.").format(options=", ".join(options)))
    return named[0]
