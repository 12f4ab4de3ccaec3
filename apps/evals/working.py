"""Does the queued work: in a worker, or in the process of a command that waits for it."""

import time

from django.conf import settings
from django.db.models import Exists, OuterRef, QuerySet

from apps.evals import jobs, quick
from apps.evals.concluding import conclude
from apps.evals.models import OPEN, Depth, Run, State, Trial

_POLL_SECONDS = 0.2


def score_next(runs: QuerySet[Run]) -> bool:
    """Whether there was one to score."""
    if run := jobs.claim(runs):
        jobs.perform(run, quick.score if run.depth == Depth.QUICK else conclude)
    return run is not None


def try_next(trials: QuerySet[Trial]) -> bool:
    if trial := jobs.claim(trials):
        from apps.evals.full import try_case

        jobs.perform(trial, try_case)
    gather_finished()
    return trial is not None


def has_room() -> bool:
    return bool(Trial.objects.filter(state=State.RUNNING).count() < settings.REMIT_EVAL_PARALLEL)


def gather_finished() -> None:
    """A full run whose last case has ended goes back in the queue, to be summed up."""
    unfinished = Trial.objects.filter(run=OuterRef("pk"), state__in=OPEN)
    if Run.objects.filter(~Exists(unfinished), state=State.FANNED_OUT).update(state=State.QUEUED):
        jobs.wake("score")


def see_through(run: Run) -> Run:
    """Works on the run here, or waits while a worker does. It returns after one failed attempt, with its error."""
    this = Run.objects.filter(pk=run.pk)
    while run.is_open:
        jobs.revive(this)
        jobs.revive(run.trials.all())
        scored = not try_next(run.trials.all()) and score_next(this)
        run.refresh_from_db()
        if scored:
            break
        if run.is_open and not run.trials.filter(state=State.QUEUED).exists():
            time.sleep(_POLL_SECONDS)
    return run
