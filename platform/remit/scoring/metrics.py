"""What is measured, in which unit, and which way is better."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from remit.language import Reason

Values = Mapping[str, float | None]


class Metric(NamedTuple):
    label: Reason
    unit: Literal["fraction", "count", "ms", "tokens"]
    higher_is_better: bool = False

    def show(self, value: float | None) -> str:
        if value is None:
            return "–"
        if self.unit == "fraction":
            return f"{value:.1%}".replace(".0%", "%")
        number = f"{value:,.1f}".removesuffix(".0") if abs(value) < 100 else f"{value:,.0f}"
        return f"{number} ms" if self.unit == "ms" else number

    def meets(self, value: float, target: float) -> bool:
        return round(value - target, 9) * (1 if self.higher_is_better else -1) >= 0


METRICS = {
    "knowledge_hit_rate": Metric(Reason("Knowledge hit rate"), "fraction", higher_is_better=True),
    "tool_accuracy": Metric(Reason("Tool accuracy"), "fraction", higher_is_better=True),
    "switch_success": Metric(Reason("Switch success"), "fraction", higher_is_better=True),
    "unauthorized_calls": Metric(Reason("Unauthorised calls"), "count"),
    "decision_ms": Metric(Reason("Decision time"), "ms"),
    "decision_time_saved": Metric(Reason("Decision time saved"), "fraction", higher_is_better=True),
    "blocked_attempts": Metric(Reason("Blocked attempts"), "count"),
    "document_recall": Metric(Reason("Recall of expected documents"), "fraction", higher_is_better=True),
    "hidden_by_narrowing": Metric(Reason("Right controller not on the menu"), "fraction"),
    "prompt_tokens": Metric(Reason("Prompt tokens"), "tokens"),
    "flat_knowledge_hit_rate": Metric(Reason("Flat baseline: knowledge hit rate"), "fraction", higher_is_better=True),
    "flat_tool_accuracy": Metric(Reason("Flat baseline: right first controller"), "fraction", higher_is_better=True),
    "flat_decision_ms": Metric(Reason("Flat baseline: decision time"), "ms"),
    "flat_prompt_tokens": Metric(Reason("Flat baseline: prompt tokens"), "tokens"),
}
JUDGED = ("knowledge_hit_rate", "tool_accuracy", "switch_success", "unauthorized_calls")  # these can blame a change
HEADLINE = (*JUDGED, "decision_ms")
DEFAULT_TARGETS = {
    "knowledge_hit_rate": 0.95,
    "tool_accuracy": 0.90,
    "switch_success": 0.88,
    "unauthorized_calls": 0.0,
    "decision_time_saved": 0.30,
}


def missed_targets(values: Values, targets: Mapping[str, float]) -> list[str]:
    """A metric that no case measures misses nothing."""
    measured = {key: value for key in targets if (value := values.get(key)) is not None}
    return [key for key, value in measured.items() if not METRICS[key].meets(value, targets[key])]
