"""Real sessions over the last week: answers on one side, failing controllers on the other."""

from datetime import timedelta
from typing import Any

from django.utils import timezone

from apps.evals.live_rates import Rate, controller_failures, effective_answers
from apps.runs.models import Session, Step
from remit.policy.compiled import Policy

_MOST_LISTED = 5
_MOST_CALLS = 50_000  # on a busier install the period is shorter, and the page says so


def of_last_week(policy: Policy) -> dict[str, Any]:
    week_ago = timezone.now() - timedelta(days=7)
    calls = Step.objects.filter(kind=Step.Kind.CALL, created_at__gte=week_ago).order_by("-created_at")
    cut = next(iter(calls.values_list("created_at", flat=True)[_MOST_CALLS : _MOST_CALLS + 1]), None)
    since = cut or week_ago
    rates = controller_failures(Step.objects.filter(created_at__gte=since))
    rates = {key: rate for key, rate in rates.items() if key not in policy.config.workflows}  # their steps count
    failing = sorted((key for key, rate in rates.items() if rate.part), key=lambda key: -rates[key].part)
    return {
        "cut": cut,
        "answers": effective_answers(Session.objects.filter(ended_at__gte=since)),
        "failures": Rate(sum(rate.part for rate in rates.values()), sum(rate.whole for rate in rates.values())),
        "failing": [(key, rates[key], policy.controllers.get(key)) for key in failing[:_MOST_LISTED]],
    }
