"""When a weekly run falls: the changes since the last one, and which of them is responsible."""

from functools import partial
from typing import Any, NamedTuple

from django.db.models import Q, QuerySet

from apps.evals import clearance, jobs, quick
from apps.evals.cases import Entry, lines_of
from apps.evals.memos import Memos
from apps.evals.models import Depth, Inquiry, Run, Trigger
from apps.registry.models import Revision
from apps.registry.serving import policy_of
from remit.scoring.culprits import find_culprit
from remit.scoring.results import Status

MOST_RERUN = {Depth.QUICK: 100, Depth.FULL: 8}


class Moment(NamedTuple):
    revision: Revision | None
    knowledge: int | None
    change: Run | None  # what brought it about


class _Unreleased(Exception):
    """The search has come to a revision that may not run in real sessions."""


def changes_since_previous(run: Run) -> QuerySet[Run]:
    """Oldest first, each with its quick deltas. After a rollback, these are the revisions that it took back."""
    if run.previous is None:
        return Run.objects.none()
    low, high = sorted((run.previous.revision_id or 0, run.revision_id or 0))
    revisions = Q(trigger=Trigger.REVISION, revision__gt=low, revision__lte=high)
    batches = Q(trigger=Trigger.KNOWLEDGE, knowledge__gt=run.previous.knowledge or 0, knowledge__lte=run.knowledge or 0)
    return Run.objects.filter(revisions | batches).reverse()


def investigate(inquiry: Inquiry) -> None:
    run, answers = inquiry.run, []
    moments = _moments(run)
    broken = [line for line in lines_of(run).values() if line.flip == "broke"]
    for line in broken[: MOST_RERUN[Depth(run.depth)]]:
        entry = Entry(line.result.suite, line.result.case)
        try:
            found: int | str = find_culprit(len(moments) - 1, partial(_status, inquiry, entry, moments))
        except _Unreleased:
            found = "unreleased"
        change = moments[found].change if isinstance(found, int) else None
        answer: dict[str, Any] = {"run": change.pk} if change else {"unexplained": found}
        answers.append({"case": line.name, **answer})
    jobs.finish(inquiry, answers=answers)


def _moments(run: Run) -> list[Moment]:
    assert run.previous is not None
    moments = [Moment(run.previous.revision, run.previous.knowledge, None)]
    changes = list(changes_since_previous(run).select_related("revision", "baseline"))
    rolled_back = (run.revision_id or 0) < (run.previous.revision_id or 0)
    if rolled_back:
        changes.sort(key=lambda change: -(change.revision_id or 0) if change.trigger == Trigger.REVISION else 0)
    for change in changes:
        if change.trigger == Trigger.KNOWLEDGE:
            moments.append(Moment(moments[-1].revision, change.knowledge, change))
        else:
            moments.append(Moment(change.baseline if rolled_back else change.revision, moments[-1].knowledge, change))
    return moments


def _status(inquiry: Inquiry, entry: Entry, moments: list[Moment], number: int) -> Status:
    from apps.evals.full import Attempt
    from apps.knowledge.search import retriever

    revision, knowledge, _change = moments[number]
    if inquiry.run.depth == Depth.QUICK:
        return quick.scorer(revision, knowledge, Memos())(entry).status
    if not _may_run(revision, moments):
        raise _Unreleased
    return Attempt(policy_of(revision), retriever(knowledge), entry, inquiry).result().status


def _may_run(revision: Revision | None, moments: list[Moment]) -> bool:
    """A save that a later one overwrote before the release has been seen by no reviewer."""
    numbers = {moment.revision.number for moment in moments if moment.revision}
    released = list(Revision.objects.filter(number__in=numbers).exclude(releases=None))
    return revision in released or clearance.is_made_of(policy_of(revision), [policy_of(each) for each in released])
