"""The one way in which a request ends, whoever ends it: its worker, a person, or the sweep."""

from collections import Counter
from dataclasses import asdict

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone, translation
from django.utils.functional import Promise
from django.utils.translation import gettext as _

from apps.runs import auditing
from apps.runs.models import BUSY, Exchange, Outcome, Question, Session, Status
from remit.agent.ports import Answer
from remit.language import Reason


@transaction.atomic
def end_with_answer(sessions: QuerySet[Session], answer: Answer) -> None:
    if exchange := _close(sessions, Status.DONE, Outcome.ANSWERED if answer.succeeded else Outcome.UNANSWERED):
        exchange.answer, exchange.table = answer.text, answer.table or []
        exchange.passages = [asdict(passage) for passage in answer.passages]
        exchange.save()


@transaction.atomic
def end_early(sessions: QuerySet[Session], status: Status, why: str | Promise | Reason) -> bool:
    """Ends the session that `sessions` still selects, if it is busy, and says which writes it leaves behind."""
    exchange = _close(sessions, status, Outcome.UNANSWERED)
    if exchange is None:
        return False
    with translation.override(exchange.language or None):
        exchange.answer = "\n\n".join([str(why), *_account_of_writes(exchange)])
    exchange.save()
    return True


@transaction.atomic
def expire(question: Question) -> None:
    """Silence is a refusal."""
    if Question.objects.filter(pk=question.pk, state=Question.State.OPEN).update(state=Question.State.EXPIRED):
        auditing.record_decision(question, Question.State.EXPIRED)


def _close(sessions: QuerySet[Session], status: Status, outcome: Outcome) -> Exchange | None:
    session = sessions.filter(status__in=BUSY).select_for_update().first()
    if session is None:
        return None
    now = timezone.now()
    Session.objects.filter(pk=session.pk).update(status=status, outcome=outcome, ended_at=now, paused=False)
    for question in session.questions.filter(state=Question.State.OPEN):
        expire(question)
    exchange = session.exchanges.latest("number")
    exchange.status, exchange.outcome, exchange.ended_at = status, outcome, now
    return exchange


def _account_of_writes(exchange: Exchange) -> list[str]:
    intended = Counter(exchange.steps.filter(kind="intent").values_list("action", flat=True))
    succeeded = Counter(exchange.steps.filter(kind="call", error="").values_list("action", flat=True))
    sentences = []
    if made := intended & succeeded:
        sentences.append(_("These writes were made: {writes}.").format(writes=", ".join(made.elements())))
    if unsure := intended - succeeded:
        sentence = _("These writes may have happened, so check before you ask again: {writes}.")
        sentences.append(sentence.format(writes=", ".join(unsure.elements())))
    return sentences
