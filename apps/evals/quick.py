"""Scores a quick run, on its revision and on its baseline."""

import logging
from collections.abc import Callable
from itertools import zip_longest

from django.db import transaction

from apps.evals import jobs
from apps.evals.cases import Entry, entries_of
from apps.evals.concluding import conclude
from apps.evals.memos import Memos
from apps.evals.models import Run, State, StoredResult, Trial
from apps.evals.shelves import rehearsal
from apps.registry.models import Revision
from remit.errors import Unavailable
from remit.scoring.grading import grade
from remit.scoring.results import Result

logger = logging.getLogger(__name__)


def score(run: Run) -> None:
    entries, memos = list(entries_of(run).values()), Memos()
    earlier = run.knowledge if run.baseline_knowledge is None else run.baseline_knowledge
    after, before = [], []
    try:
        if entries:  # with no cases, no model is loaded
            after = _score_all(run, entries, scorer(run.revision, run.knowledge, memos, flat=run.flat))
        if entries and run.baseline:
            before = _score_all(run, entries, scorer(run.baseline, earlier, memos))
    finally:
        memos.save()
    _store(run, entries, after, before)


def scorer(
    revision: Revision | None, knowledge: int | None, memos: Memos, *, flat: bool = False
) -> Callable[[Entry], Result]:
    stage = rehearsal(revision, knowledge, memos)

    def score_case(entry: Entry) -> Result:
        try:
            return grade(entry.suite, entry.case, stage.observe(entry.case, with_flat=flat))
        except Unavailable:
            raise  # no other case would fare better, so the whole run is tried again later
        except Exception as error:
            logger.exception("The case %s could not be scored", entry.case.key)
            return Result(suite=entry.suite, case=entry.case, error=jobs.describe(error))

    return score_case


def _score_all(run: Run, entries: list[Entry], score_case: Callable[[Entry], Result]) -> list[Result]:
    results = []
    for number, entry in enumerate(entries):
        if number % 20 == 0 and not jobs.held(run).exists():
            raise jobs.Lost
        results.append(score_case(entry))
    return results


@transaction.atomic
def _store(run: Run, entries: list[Entry], after: list[Result], before: list[Result]) -> None:
    trials = [
        Trial(run=run, state=State.DONE, result=new, before=old, retired=entry.retired)
        for entry, new, old in zip_longest(entries, StoredResult.keep(after), StoredResult.keep(before))
    ]
    run.trials.all().delete()
    Trial.objects.bulk_create(trials, batch_size=100)
    conclude(run)
