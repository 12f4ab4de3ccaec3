from django import template

from apps.evals import wording
from apps.evals.models import Run
from remit.scoring.metrics import METRICS

register = template.Library()


@register.filter
def moved(run: Run) -> list[wording.Change]:
    """Clear ones first."""
    return sorted((each for each in wording.changes_in(run.deltas) if each.moved), key=lambda each: not each.tone)


@register.filter
def percent(value: float | None) -> str:
    return METRICS["tool_accuracy"].show(value)
