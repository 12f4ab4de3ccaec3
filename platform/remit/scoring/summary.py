"""From results to figures: first over each case's repeats, then over cases."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import Literal

from remit.scoring.grading import foreign_collections
from remit.scoring.metrics import HEADLINE, METRICS
from remit.scoring.results import Result, expectations

CaseStatus = Literal["passed", "failed", "flaky", "error"]


@dataclass(frozen=True)
class Tally:
    """All the repeats of one case."""

    results: Sequence[Result]

    @property
    def passes(self) -> int:
        return sum(result.status == "passed" for result in self.results)

    @property
    def status(self) -> CaseStatus:
        if any(result.error for result in self.results):
            return "error"
        return "passed" if self.passes == len(self.results) else "flaky" if self.passes else "failed"

    @property
    def worst(self) -> Result:
        return max(self.results, key=lambda result: (bool(result.error), len(result.findings)))

    @cached_property
    def scores(self) -> dict[str, float]:
        """A count takes its worst repeat: a call that gets through one time in four is a whole fault."""
        values = _gather(result.scores for result in self.results if not result.error)
        return {key: max(each) if METRICS[key].unit == "count" else fmean(each) for key, each in values.items()}


def tallies(results: Iterable[Result]) -> dict[str, Tally]:
    repeats = defaultdict(list)
    for result in results:
        repeats[result.identity].append(result)
    return {identity: Tally(each) for identity, each in repeats.items()}


def combine(key: str, values: Sequence[float]) -> float | None:
    if not values:
        return None
    return round(sum(values)) if METRICS[key].unit == "count" else fmean(values)


def aggregate(cases: Collection[Tally]) -> dict[str, float | None]:
    values = _gather(case.scores for case in cases)
    figures = {key: combine(key, values.get(key, ())) for key in METRICS}
    timed = [case.scores for case in cases if case.scores.get("flat_decision_ms")]  # only a real model's baseline is
    if timed:
        own, flat = (sum(scores[key] for scores in timed) for key in ("decision_ms", "flat_decision_ms"))
        figures["decision_time_saved"] = 1 - own / flat
    return figures


def sample_sizes(cases: Iterable[Tally]) -> dict[str, int]:
    return dict(Counter(key for case in cases for key in case.scores))


def by_system(cases: Iterable[Tally]) -> dict[str, dict[str, float | None]]:
    groups = defaultdict(list)
    for case in cases:
        groups[case.worst.system].append(case)
    figures = {system: aggregate(group) for system, group in groups.items()}
    kept = (*HEADLINE, "decision_time_saved")
    return {key: {"cases": len(groups[key]), **{name: figures[key][name] for name in kept}} for key in groups}


def leaks_in(result: Result) -> list[tuple[str, str]]:
    """The system and the foreign collection, for each top passage that should not have been there."""
    return [
        (expect.system or seen.system or "", collection)
        for expect, seen in zip(expectations(result.case), result.parts, strict=False)
        for collection in foreign_collections(expect, seen)
    ]


def leaks(cases: Iterable[Tally]) -> list[dict[str, str | int]]:
    """Which foreign collection reaches which system, worst first."""
    each = [leaks_in(case.worst) for case in cases]
    passages = Counter(pair for found in each for pair in found)
    touched = Counter(pair for found in each for pair in set(found))
    return [
        {"system": system, "collection": collection, "passages": count, "cases": touched[system, collection]}
        for (system, collection), count in passages.most_common()
    ]


def _gather(scores: Iterable[dict[str, float]]) -> dict[str, list[float]]:
    values = defaultdict(list)
    for each in scores:
        for key, value in each.items():
            values[key].append(value)
    return values
