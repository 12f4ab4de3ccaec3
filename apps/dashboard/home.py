"""The admin's home page: are we on target, and which change moved what?"""

from typing import Any

from django.http import HttpRequest
from django.utils.translation import gettext as _

from apps.dashboard import changes, grid, health, tiles, trends
from apps.evals.models import OPEN, Run, Setup, Trigger
from apps.evals.pages.frame import rights
from apps.evals.pages.runs import pulse_now
from apps.knowledge.models import KnowledgeVersion
from apps.registry.models import Case, Revision, System
from apps.registry.serving import draft_revision, live_revision, policy_of


def context(request: HttpRequest, context: dict[str, Any]) -> dict[str, Any]:
    live, targets = live_revision(), Setup.current().targets
    run = _standing(live) or _standing(draft_revision())
    page = {
        "title": _("Dashboard"),
        "content_title": _("Dashboard"),
        "live": live,
        "run": run,
        "weekly": Run.objects.filter(trigger=Trigger.WEEKLY).defer("systems", "leaks").first(),
        "changes": changes.latest(live),
        "pulse": pulse_now() if Run.objects.filter(state__in=OPEN).exists() else "",
        "health": health.of_last_week(policy_of(live)) if live else None,
        **rights(request),
    }
    return context | page | (_figures(run, targets) if run else {"steps": _first_steps(live)})


def _standing(revision: Revision | None) -> Run | None:
    """The latest whole, error-free run of this revision, or until there is one, of the revision nearest before it."""
    if revision is None:
        return None
    sound = Run.objects.filter(sound=True, revision__lte=revision.number).select_related("revision")
    return sound.order_by("-revision_id", "-knowledge", "-finished_at").first()


def _figures(run: Run, targets: dict[str, float]) -> dict[str, Any]:
    shown, policy = tiles.of(run, targets), policy_of(run.revision)
    return {
        "tiles": shown,
        "missed": [tile for tile in shown if tile.tone == "bad"],
        "measured": [tile for tile in shown if tile.tone],
        "trends": trends.charts(targets),
        "grid": grid.systems(run, policy, targets),
        "leaks": grid.leaks(run, policy),
    }


def _first_steps(live: Revision | None) -> dict[str, bool]:
    return {
        "system": System.objects.exists(),
        "documents": KnowledgeVersion.objects.exists(),
        "cases": Case.objects.exists(),
        "release": live is not None,
    }
