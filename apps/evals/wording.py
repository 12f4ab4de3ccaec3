"""Figures and deltas as people read them."""

from collections.abc import Mapping
from dataclasses import dataclass

from django.utils.translation import gettext as _

from remit.scoring.comparison import Delta
from remit.scoring.metrics import HEADLINE, JUDGED, METRICS


@dataclass(frozen=True)
class Change:
    """What happened to one metric."""

    key: str
    delta: Delta

    @property
    def label(self) -> str:
        return str(METRICS[self.key].label)

    @property
    def before(self) -> str:
        return METRICS[self.key].show(self.delta["before"])

    @property
    def after(self) -> str:
        return METRICS[self.key].show(self.delta["after"])

    @property
    def moved(self) -> bool:
        return self.key in JUDGED and self.delta["verdict"] in ("worse", "better", "unclear")

    @property
    def tone(self) -> str:
        return {"worse": "bad", "better": "good"}.get(self.delta["verdict"], "")

    @property
    def verdict(self) -> str:
        if self.delta["after"] is None:
            return _("not measured")
        words = {"worse": _("worse"), "better": _("better"), "same": _("no change"), "first": _("first score")}
        return words.get(self.delta["verdict"], _("no clear change"))

    @property
    def interval(self) -> str:
        """In percentage points."""
        interval = self.delta["interval"]
        return " … ".join(f"{max(-1, min(1, end)) * 100:+.1f}".replace("-", "−") for end in interval or ())

    @property
    def sentence(self) -> str:
        return f"{self.before} → {self.after} ({self.verdict})"


def change_in(key: str, deltas: Mapping[str, Delta] | None) -> Change | None:
    return Change(key, deltas[key]) if deltas and key in deltas else None


def changes_in(deltas: Mapping[str, Delta] | None) -> list[Change]:
    return [change for key in HEADLINE if (change := change_in(key, deltas))]


def tone_of(key: str, value: float | None, targets: Mapping[str, float]) -> str:
    """ "good" or "bad" against the target, or blank if there is no target or no value."""
    if value is None or key not in targets:
        return ""
    return "good" if METRICS[key].meets(value, targets[key]) else "bad"
