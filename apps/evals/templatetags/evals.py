from django import template

from apps.evals import wording
from apps.evals.models import Run
from remit.scoring.metrics import METRICS

register = template.Library()


@register.filter
def changes(run: Run) -> list[wording.Change]:
    return wording.changes_in(run.deltas)


@register.filter
def moved(run: Run) -> list[wording.Change]:
    return [change for change in wording.changes_in(run.deltas) if change.moved]


@register.filter
def percent(value: float | None) -> str:
    return METRICS["tool_accuracy"].show(value)
