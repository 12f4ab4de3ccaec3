"""How far a figure can be trusted. All intervals are at 95%."""

from collections.abc import Sequence
from math import sqrt
from statistics import NormalDist, fmean, stdev

Interval = tuple[float, float]
_UPPER_TAIL = 0.975
_FEWEST_PAIRS = 3  # two equal differences would give an interval of no width


def paired_interval(before: Sequence[float], after: Sequence[float]) -> Interval | None:
    """Student's interval for the mean of `after - before`. None when there are too few pairs to say."""
    from scipy.special import stdtrit

    differences = [new - old for old, new in zip(before, after, strict=True)]
    count = len(differences)
    if count < _FEWEST_PAIRS:
        return None
    margin = float(stdtrit(count - 1, _UPPER_TAIL)) * stdev(differences) / sqrt(count)
    return fmean(differences) - margin, fmean(differences) + margin


def rate_interval(successes: float, count: int) -> Interval:
    """Wilson's interval. For scores between 0 and 1, rather than passes, it errs on the wide side."""
    z = NormalDist().inv_cdf(_UPPER_TAIL)
    centre = (successes + z * z / 2) / (count + z * z)
    margin = z * sqrt(max(0, successes * (count - successes) / count) + z * z / 4) / (count + z * z)
    return max(0.0, centre - margin), min(1.0, centre + margin)
