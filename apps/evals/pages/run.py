"""One run: its deltas, the change that it scores, and its cases."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from apps.accounts.access import admin_page
from apps.evals import actions, inquiries
from apps.evals.cases import Line, lines_of
from apps.evals.models import OPEN, Inquiry, Run, Setup, Trigger
from apps.evals.pages.frame import page
from apps.evals.pages.runs import pulse_now
from apps.evals.wording import change_in, tone_of
from apps.knowledge.models import KnowledgeVersion
from apps.registry import diffs
from remit.scoring.metrics import HEADLINE, METRICS
from remit.scoring.statistics import rate_interval
from remit.scoring.summary import leaks_in

_MOST_CHANGES = 100
_WORST_FIRST = {"error": 0, "failed": 1, "flaky": 2, "passed": 3}


@admin_page()
def run(request: HttpRequest, id: int) -> HttpResponse:
    shown = get_object_or_404(Run.objects.select_related("revision", "baseline", "previous"), pk=id)
    inquiry = Inquiry.objects.filter(run=shown).first()
    return page(
        request,
        "run",
        shown.title,
        run=shown,
        figures=_figures(shown),
        progress=_progress(shown),
        can_score_again=actions.can_score_again(shown),
        pulse=pulse_now(with_cases=True) if shown.is_open or (inquiry and inquiry.is_open) else "",
        inquiry=inquiry,
        **_cause(shown, inquiry),
        **_cases(shown, request.GET),
    )


def _figures(run: Run) -> list[dict[str, Any]]:
    targets, rows = Setup.current().targets, []
    for key, metric in METRICS.items():
        value, size = run.metrics.get(key), run.sizes.get(key)
        if value is not None or (key in HEADLINE and run.metrics):
            spread = rate_interval(value * size, size) if metric.unit == "fraction" and size else ()
            row = {"key": key, "label": metric.label, "value": metric.show(value), "cases": size}
            row |= {"target": metric.show(targets[key]) if key in targets else "", "tone": tone_of(key, value, targets)}
            rows.append(row | {"spread": " – ".join(map(metric.show, spread)), "change": change_in(key, run.deltas)})
    return rows


def _progress(run: Run) -> dict[str, int] | None:
    total = run.trials.count() if run.is_open else 0
    return {"total": total, "done": run.trials.exclude(state__in=OPEN).count()} if total else None


def _cause(run: Run, inquiry: Inquiry | None) -> dict[str, Any]:
    if run.trigger == Trigger.KNOWLEDGE:
        return {"version": KnowledgeVersion.objects.filter(number=run.knowledge or 0).first()}
    if run.trigger == Trigger.REVISION or (run.baseline and not run.previous):
        return {"diff": diffs.between(run.baseline, run.revision)}
    blamed: dict[int, list[str]] = defaultdict(list)
    unexplained: dict[str, list[str]] = defaultdict(list)
    for answer in inquiry.answers if inquiry else ():
        (blamed[answer["run"]] if "run" in answer else unexplained[answer["unexplained"]]).append(answer["case"])
    since = inquiries.changes_since_previous(run).defer("systems", "leaks")
    return {
        "since": since.reverse()[:_MOST_CHANGES],
        "culprits": [(change, blamed[change.pk]) for change in since.filter(pk__in=blamed)] if blamed else [],
        "unexplained": dict(unexplained),
    }


def _cases(run: Run, query: QueryDict) -> dict[str, Any]:
    metric, system, leak = (query.get(name) for name in ("metric", "system", "leak"))
    metric = metric if metric in METRICS else None
    lines = [
        line
        for line in lines_of(run).values()
        if (metric is None or metric in line.after.scores)
        and ((system or "", leak) in leaks_in(line.result) if leak else system in (None, line.result.system))
    ]
    views: dict[str, tuple[str, Callable[[Line], object]]] = {
        "": (_("All"), lambda line: True),
        "flipped": (_("Flipped"), lambda line: line.flip),
        "failing": (_("Not passing"), lambda line: line.after.status != "passed"),
        "dangerous": (_("Dangerous"), lambda line: line.result.dangerous),
    }
    view = query.get("view", "")
    chosen = sorted(filter(views.get(view, views[""])[1], lines), key=lambda line: _place(line, metric))
    return {
        "lines": Paginator(chosen, 50).get_page(query.get("page")),
        "views": [(key, label, sum(bool(test(line)) for line in lines)) for key, (label, test) in views.items()],
        "view": view,
        "narrowed": [name for name in (metric and METRICS[metric].label, system, leak) if name],
    }


def _place(line: Line, metric: str | None) -> tuple[float, ...]:
    """Flips first, then the worst."""
    badness = line.after.scores[metric] * (1 if METRICS[metric].higher_is_better else -1) if metric else 0
    return line.flip != "broke", line.flip != "fixed", badness, _WORST_FIRST[line.after.status]
