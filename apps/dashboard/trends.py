"""Trend charts: week by week over the last year or, until there are weekly runs, change by change."""

from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from math import ceil
from typing import Any

from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from apps.dashboard.chart import Chart, Mark
from apps.evals.models import Run, State, Trigger
from apps.evals.pages.runs import CHANGES
from apps.evals.wording import change_in, tone_of
from remit.scoring.metrics import JUDGED, METRICS

_YEAR = timedelta(weeks=53)
_MOST_MARKERS, _MOST_RUG, _MOST_STEPS, _MOST_LABELS = 60, 2000, 24, 5


def charts(targets: Mapping[str, float]) -> dict[str, Any]:
    recent = Run.objects.filter(happened_at__gte=timezone.now() - _YEAR).defer("systems", "leaks", "dangerous")
    weeks = list(recent.filter(trigger=Trigger.WEEKLY, state__in=(State.DONE, State.MISSED, State.FAILED)))[::-1]
    if sum(week.state == State.DONE for week in weeks) > 1:
        changes = recent.filter(CHANGES, happened_at__gte=weeks[0].happened_at)
        clear = list(changes.filter(verdict__in=("worse", "better"))[:_MOST_MARKERS])
        moments = list(changes.values_list("happened_at", flat=True)[:_MOST_RUG])
        return {"weekly": True, "charts": _by_week(weeks, clear, moments, targets)}
    steps = list(recent.filter(CHANGES, sound=True)[:_MOST_STEPS])[::-1]
    return {"weekly": False, "charts": _by_change(steps, targets) if len(steps) > 1 else []}


def _by_week(
    weeks: Sequence[Run], clear: Sequence[Run], moments: Sequence[datetime], targets: Mapping[str, float]
) -> list[Chart]:
    start = weeks[0].happened_at
    span = max([weeks[-1].happened_at, *moments]) - start or timedelta(weeks=1)
    places = {run.pk: (run.happened_at - start) / span for run in (*weeks, *clear)}
    days = {run.pk: date_format(timezone.localtime(run.happened_at), "MONTH_DAY_FORMAT") for run in weeks}
    labels = [Mark(places[week.pk], days[week.pk]) for week in _spaced(weeks)]
    rug = [(moment - start) / span for moment in moments]
    return [
        Chart(
            METRICS[key],
            targets[key],
            [_score(week, key, places[week.pk], days[week.pk], targets) for week in weeks],
            labels,
            _markers(clear, key, places),
            rug,
        )
        for key in _measured(weeks)
    ]


def _by_change(steps: Sequence[Run], targets: Mapping[str, float]) -> list[Chart]:
    places = {run.pk: number / (len(steps) - 1) for number, run in enumerate(steps)}
    labels = [Mark(places[run.pk], _short_name(run)) for run in _spaced(steps)]
    return [
        Chart(
            METRICS[key],
            targets[key],
            [_score(run, key, places[run.pk], run.title, targets) for run in steps],
            labels,
            _markers(steps, key, places),
            list(places.values()),
        )
        for key in _measured(steps)
    ]


def _measured(runs: Sequence[Run]) -> list[str]:
    return [key for key in JUDGED if any(run.metrics.get(key) is not None for run in runs)]


def _score(run: Run, key: str, at: float, name: str, targets: Mapping[str, float]) -> Mark:
    value = run.metrics.get(key)
    text = f"{name}: {_('no score') if value is None else METRICS[key].show(value)}"
    return Mark(at, text, value, f"{run.get_absolute_url()}?metric={key}", tone_of(key, value, targets))


def _markers(runs: Sequence[Run], key: str, places: Mapping[int, float]) -> list[Mark]:
    moved = [(run, change) for run in runs if (change := change_in(key, run.deltas)) and change.tone]
    return [
        Mark(
            places[run.pk],
            f"{run.title}, {run.actor}: {run.reason[:100]}\n{change.sentence}",
            url=f"{run.get_absolute_url()}?metric={key}",
            tone=change.tone,
        )
        for run, change in moved
    ]


def _spaced(runs: Sequence[Run]) -> Sequence[Run]:
    """Counted from the last, so that it has a label."""
    return runs[:: -ceil(len(runs) / _MOST_LABELS)]


def _short_name(run: Run) -> str:
    if run.trigger == Trigger.KNOWLEDGE:
        return _("Docs {number}").format(number=run.knowledge)
    return _("Rev. {number}").format(number=run.revision_id)
