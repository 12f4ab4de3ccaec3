"""The geometry of one trend chart. The template draws it."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from math import ceil, floor
from typing import NamedTuple

from remit.scoring.metrics import Metric

WIDTH, HEIGHT = 420, 150
LEFT, RIGHT, TOP, BOTTOM = 42, 418, 16, 122
_INSET = 18


class Mark(NamedTuple):
    at: float  # from 0 to 1, along the time axis
    text: str
    value: float | None = None
    url: str = ""
    tone: str = ""


class Placed(NamedTuple):
    x: int
    y: int
    mark: Mark


@dataclass(frozen=True)
class Chart:
    metric: Metric
    target: float | None
    scores: Sequence[Mark]  # one with no value breaks the line
    labels: Sequence[Mark]
    changes: Sequence[Mark] = ()  # those that moved this metric
    rug: Sequence[float] = ()  # every change

    width, height, left, right, top, bottom = WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM

    @property
    def points(self) -> list[Placed]:
        low, high = self._range()
        return [Placed(_x(m.at), BOTTOM if m.value is None else _y(m.value, low, high), m) for m in self.scores]

    @property
    def line(self) -> str:
        stretches = [list(run) for known, run in groupby(self.points, lambda p: p.mark.value is not None) if known]
        return " ".join("M" + "L".join(f"{point.x} {point.y}" for point in stretch) for stretch in stretches)

    @property
    def levels(self) -> list[tuple[int, str]]:
        low, high = self._range()
        return [(_y(value, low, high), self.metric.show(value)) for value in (low, (low + high) / 2, high)]

    @property
    def target_y(self) -> int | None:
        return None if self.target is None else _y(self.target, *self._range())

    @property
    def target_text(self) -> str:
        return self.metric.show(self.target)

    @property
    def ticks(self) -> list[tuple[int, str]]:
        return [(_x(label.at), label.text) for label in self.labels]

    @property
    def markers(self) -> list[Placed]:
        return [Placed(_x(change.at), TOP, change) for change in self.changes]

    @property
    def rug_path(self) -> str:
        return "".join(f"M{x} {BOTTOM + 2}v6" for x in sorted(set(map(_x, self.rug))))

    def _range(self) -> tuple[float, float]:
        """Round numbers, with a round one half-way, that hold every score and the target."""
        values = [value for value in (self.target, *(mark.value for mark in self.scores)) if value is not None]
        if self.metric.unit == "fraction":
            return min(0.8, floor(min(values) * 5) / 5), 1
        step = 2 * 10 ** max(0, len(str(ceil(max(values)))) - 2)
        return 0, max(2, ceil(max(values) / step) * step)


def _x(at: float) -> int:
    return round(LEFT + _INSET + at * (RIGHT - LEFT - 2 * _INSET))


def _y(value: float, low: float, high: float) -> int:
    return round(BOTTOM - (value - low) / (high - low) * (BOTTOM - TOP))
