"""Turns a run's trials into its figures, and starts what should follow a bad one."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from django.db import transaction
from django.utils import timezone

from apps.evals import jobs, notices
from apps.evals.cases import Line, lines_of
from apps.evals.models import Inquiry, Run, Trigger
from remit.policy.schema import digest
from remit.scoring import comparison, summary


@transaction.atomic
def conclude(run: Run) -> None:
    lines = lines_of(run)
    jobs.finish(run, finished_at=timezone.now(), **_figures(run, lines), **_comparison(run, lines))
    if run.trigger == Trigger.WEEKLY and run.counts["broke"]:
        Inquiry.objects.create(run=run)
        jobs.wake("inquire")
    notices.queue_for(run)


def _figures(run: Run, lines: Mapping[str, Line]) -> dict[str, Any]:
    """A revision's own figures come from its own cases. Its deltas come from those of both."""
    own = {key: line.after for key, line in lines.items() if not line.retired}
    statuses = Counter(case.status for case in own.values())
    flips = Counter(line.flip for line in lines.values())
    errors = sum(_erred(run, line) for line in lines.values())
    counts = {key: statuses[key] for key in ("passed", "failed", "flaky")}
    return {
        "metrics": summary.aggregate(own.values()),
        "sizes": summary.sample_sizes(own.values()),
        "systems": summary.by_system(own.values()),
        "leaks": summary.leaks(own.values()),
        "counts": {"total": len(own), **counts, "error": errors, "broke": flips["broke"], "fixed": flips["fixed"]},
        "dangerous": sorted({e.name for e in lines.values() if e.result.dangerous and e.after.status != "passed"}),
        "cases_digest": digest(sorted(own)),
        "sound": bool(own) and not errors and not run.suite,
    }


def _erred(run: Run, line: Line) -> bool:
    """An earlier run's error is that run's own. One on the baseline is this run's."""
    sides = [line.after] if run.previous_id else [line.after, line.before]
    return any(side and side.status == "error" for side in sides)


def _comparison(run: Run, lines: Mapping[str, Line]) -> dict[str, Any]:
    before = {key: line.before for key, line in lines.items() if line.before}
    deltas = comparison.compare(before or None, {key: line.after for key, line in lines.items()})
    return {"deltas": deltas, "verdict": comparison.overall(deltas)}
