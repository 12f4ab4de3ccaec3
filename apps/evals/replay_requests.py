"""Plans people's recorded requests under two revisions, and keeps those that would go differently."""

from datetime import timedelta
from typing import TYPE_CHECKING, Any, NamedTuple
from uuid import UUID

from django.db.models import OuterRef, Subquery
from django.utils import timezone

from apps.evals.memos import Memos
from apps.evals.replay import DAYS
from apps.evals.shelves import latest_knowledge, rehearsal
from apps.registry.models import Revision
from apps.runs.models import Exchange, Step

if TYPE_CHECKING:
    from remit.scoring.quick import Rehearsal

MOST_REQUESTS = 100


class Course(NamedTuple):
    """How one revision would take a request."""

    system: str | None
    collections: tuple[str, ...]
    controller: str | None
    version: str
    held: bool
    arguments: dict[str, Any]


class Difference(NamedTuple):
    session: UUID
    request: str
    roles: list[str]
    before: Course
    after: Course


def differing_requests(old: Revision | None, new: Revision, days: int = DAYS) -> tuple[list[Difference], int]:
    """Of the latest requests, those that differ, and how many were replayed."""
    last_page = Step.objects.filter(session=OuterRef("session"), exchange__lt=OuterRef("pk")).order_by("-pk")
    recent = Exchange.objects.annotate(page=Subquery(last_page.values("url")[:1])).order_by("-pk")[:MOST_REQUESTS]
    exchanges = [each for each in recent if each.created_at >= timezone.now() - timedelta(days=days)]
    if not exchanges:
        return [], 0
    memos, differences = Memos(), []
    stages = [rehearsal(revision, latest_knowledge(), memos) for revision in (old, new)]
    for exchange in exchanges:
        url, roles = exchange.url or exchange.page or "", frozenset(exchange.roles)
        before, after = (_course(stage, exchange.task, url, roles) for stage in stages)
        if before != after:
            differences.append(Difference(exchange.session_id, exchange.task, exchange.roles, before, after))
    memos.save()
    return differences, len(exchanges)


def _course(stage: "Rehearsal", request: str, url: str, roles: frozenset[str]) -> Course:
    assembly = stage.turn(stage.place(url, roles, None), request, blank=not url)
    decision = stage.decide(assembly, request)
    key = decision.chosen or ""
    offer = assembly.controllers.get(key) or assembly.workflows.get(key)
    version = offer.version if offer else ""
    return Course(assembly.system, assembly.collections, decision.chosen, version, bool(offer), decision.arguments)
