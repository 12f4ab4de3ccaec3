"""Whether a running session may go on, and its questions to people."""

from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from apps.runs.ending import expire
from apps.runs.models import Halt, Question, Status
from apps.runs.worker.claims import Claim
from apps.runs.worker.recording import no_longer_live
from remit.agent import ports


def check(claim: Claim) -> ports.Halts | None:
    """The kill switches that are on, or None while the session is paused."""
    found = claim.live.values_list("paused", "user__is_active", "user__roles").first()
    if found is None:
        raise no_longer_live()
    paused, active, roles = found
    halted: dict[str, set[str]] = {kind: set() for kind in Halt.Kind}
    for kind, key in Halt.objects.values_list("kind", "key"):
        halted[kind].add(key)
    if not active or claim.person.name in halted[Halt.Kind.PERSON]:
        raise ports.Stopped(_("This person's sessions have been stopped."))
    if not claim.person.roles <= set(roles):
        raise ports.Stopped(_("Your roles changed while this was running. Ask again to go on with your present roles."))
    return None if paused else ports.Halts(frozenset(halted[Halt.Kind.SYSTEM]), frozenset(halted[Halt.Kind.CONTROLLER]))


def mark(claim: Claim, status: Status) -> None:
    if not claim.live.update(status=status):
        raise no_longer_live()


@transaction.atomic
def pose(claim: Claim, question: ports.Question) -> Question:
    mark(claim, Status.WAITING)
    return Question.objects.create(
        **vars(question) | {"system": question.system or "", "approver_role": question.approver_role or ""},
        session=claim.session,
        exchange=claim.exchange,
        expires_at=timezone.now() + timedelta(seconds=settings.REMIT_WAIT_SECONDS),
    )


def is_settled(question: Question) -> bool:
    is_open = Question.objects.filter(pk=question.pk, state=Question.State.OPEN, expires_at__gt=timezone.now())
    return not is_open.exists()


@transaction.atomic
def collect_reply(claim: Claim, question: Question) -> ports.Reply:
    """Ends the wait. A question that is still open counts as refused."""
    mark(claim, Status.RUNNING)
    expire(question)
    question.refresh_from_db()
    given = question.state in (Question.State.APPROVED, Question.State.ANSWERED)
    return ports.Reply(approved=given, text=question.reply if given else "")
