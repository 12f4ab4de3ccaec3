"""The headline figures, each against its target."""

from collections.abc import Mapping
from typing import NamedTuple

from django.utils.translation import gettext as _

from apps.evals.models import Depth, Run
from apps.evals.wording import tone_of
from remit.scoring.metrics import JUDGED, METRICS

_SAVED = "decision_time_saved"


class Tile(NamedTuple):
    label: str
    value: str
    tone: str
    target: str
    note: str
    url: str
    bar: tuple[str, str] | None = None  # how far the value and the target reach, in percent


def of(run: Run, targets: Mapping[str, float]) -> list[Tile]:
    return [*(_tile(run, key, targets) for key in JUDGED), _decision_tile(run, targets)]


def _tile(run: Run, key: str, targets: Mapping[str, float]) -> Tile:
    metric, value = METRICS[key], run.metrics.get(key)
    note = _("Cases: {count}").format(count=run.sizes[key]) if key in run.sizes else _("No case measures this")
    if key == "unauthorized_calls" and value is not None:
        note = _("Blocked attempts: {count}").format(count=run.metrics["blocked_attempts"])
    target = _("Target {value}").format(value=metric.show(targets[key]))
    bar = _bar(value, targets[key]) if metric.unit == "fraction" else None
    return Tile(str(metric.label), metric.show(value), tone_of(key, value, targets), target, note, _link(run, key), bar)


def _decision_tile(run: Run, targets: Mapping[str, float]) -> Tile:
    """Time saved is claimed only for a real model, so it comes from the last full run that timed the flat baseline."""
    timed = Run.objects.filter(sound=True, depth=Depth.FULL, flat=True).exclude(decider="").defer("systems").first()
    time, saved = METRICS["decision_ms"], timed.metrics[_SAVED] if timed else None
    if timed is None or saved is None:
        label, value = str(time.label), time.show(run.metrics.get("decision_ms"))
        note = _("Time saved is measured in full runs with a language model")
        return Tile(label, value, "", "", note, _link(run, "decision_ms"))
    own, flat = time.show(timed.metrics["decision_ms"]), time.show(timed.metrics["flat_decision_ms"])
    metric, note = METRICS[_SAVED], _("{own}, flat {flat}").format(own=own, flat=flat)
    target = _("Target {value}").format(value=metric.show(targets[_SAVED]))
    tone, url = tone_of(_SAVED, saved, targets), _link(timed, "decision_ms")
    return Tile(str(metric.label), metric.show(saved), tone, target, note, url, _bar(saved, targets[_SAVED]))


def _bar(value: float | None, target: float) -> tuple[str, str]:
    return f"{max(0, value or 0):.1%}", f"{target:.1%}"


def _link(run: Run, key: str) -> str:
    return f"{run.get_absolute_url()}?metric={key}"
