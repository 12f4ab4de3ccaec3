"""How real sessions are going: whether people get answers, and whether controllers work."""

from typing import NamedTuple

from django.db.models import Count, Q, QuerySet

from apps.runs.models import Outcome, Session, Step
from remit.capabilities.outcome import ErrorCode

# A refusal is the gate at work, and "not found" is an answer.
_NO_FAILURE = ("", ErrorCode.PERMISSION_DENIED, ErrorCode.NOT_FOUND)


class Rate(NamedTuple):
    part: int
    whole: int

    @property
    def value(self) -> float | None:
        return self.part / self.whole if self.whole else None


def effective_answers(sessions: QuerySet[Session]) -> Rate:
    """Those that ended with an answer and were not marked unhelpful, over those that ended."""
    effective = Q(outcome=Outcome.ANSWERED) & ~Q(helpful=False)
    return Rate(**sessions.exclude(ended_at=None).aggregate(part=Count("pk", filter=effective), whole=Count("pk")))


def controller_failures(steps: QuerySet[Step]) -> dict[str, Rate]:
    """For each controller, of the calls that the gate let through."""
    calls = steps.filter(kind=Step.Kind.CALL).exclude(verdict="deny").order_by().values_list("controller")
    counted = calls.annotate(failed=Count("pk", filter=~Q(error__in=_NO_FAILURE)), total=Count("pk"))
    return {controller: Rate(failed, total) for controller, failed, total in counted}
