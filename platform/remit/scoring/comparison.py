"""Before and after on the same cases, and whether the difference is more than chance."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, TypedDict

from remit.scoring.metrics import HEADLINE, JUDGED, METRICS
from remit.scoring.statistics import Interval, paired_interval
from remit.scoring.summary import Tally, aggregate, combine

Verdict = Literal["worse", "better", "unclear", "same", "first"]
Flip = Literal["broke", "fixed", ""]
_BY_WEIGHT: tuple[Verdict, ...] = ("worse", "better", "unclear", "first", "same")


class Delta(TypedDict):
    before: float | None
    after: float | None
    interval: Interval | None  # of the mean change, for a fraction
    cases: int
    fell: int  # cases that this metric got worse on
    rose: int
    verdict: Verdict


def compare(before: Mapping[str, Tally] | None, after: Mapping[str, Tally]) -> dict[str, Delta]:
    """A case that erred on either side counts on neither. With no `before`, this is a first score."""
    if before is None:
        figures = aggregate(after.values())
        return {key: _first(figures[key], sum(key in case.scores for case in after.values())) for key in HEADLINE}
    pairs = [(before[identity], case) for identity, case in after.items() if identity in before]
    sound = [(old.scores, new.scores) for old, new in pairs if "error" not in (old.status, new.status)]
    return {key: _delta(key, [(a[key], b[key]) for a, b in sound if key in a and key in b]) for key in HEADLINE}


def overall(deltas: Mapping[str, Delta]) -> Verdict:
    return _weightiest(deltas[key]["verdict"] for key in JUDGED)


def flip(before: Tally | None, after: Tally) -> Flip:
    statuses = (before.status if before else None, after.status)
    return "broke" if statuses == ("passed", "failed") else "fixed" if statuses == ("failed", "passed") else ""


def _weightiest(verdicts: Iterable[Verdict]) -> Verdict:
    return min(verdicts, key=_BY_WEIGHT.index)


def _first(value: float | None, cases: int) -> Delta:
    return Delta(before=None, after=value, interval=None, cases=cases, fell=0, rose=0, verdict="first")


def _delta(key: str, pairs: Sequence[tuple[float, float]]) -> Delta:
    metric = METRICS[key]
    before, after = [old for old, _new in pairs], [new for _old, new in pairs]
    sign = 1 if metric.higher_is_better else -1
    gains = [round(sign * (new - old), 9) for old, new in pairs] if key in JUDGED else []
    fell, rose = sum(gain < 0 for gain in gains), sum(gain > 0 for gain in gains)
    interval = paired_interval(before, after) if metric.unit == "fraction" and (fell or rose) else None
    verdict: Verdict
    if key not in JUDGED:
        verdict = "same" if before == after else "unclear"  # two timings differ by chance alone
    elif not (fell or rose):
        verdict = "same"
    elif metric.unit == "count":
        verdict = "worse" if fell else "better"  # one new unauthorised call needs no statistics, and none offsets it
    elif interval is None or interval[0] <= 0 <= interval[1]:
        verdict = "unclear"
    else:
        verdict = "better" if sign * interval[0] > 0 else "worse"
    return Delta(
        before=combine(key, before),
        after=combine(key, after),
        interval=interval,
        cases=len(pairs),
        fell=fell,
        rose=rose,
        verdict=verdict,
    )
