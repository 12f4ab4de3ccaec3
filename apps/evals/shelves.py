"""The knowledge and the planner that sessions use, wired for a run."""

from datetime import datetime
from typing import TYPE_CHECKING

from apps.evals.memos import Memos
from apps.knowledge.models import KnowledgeVersion
from apps.registry.models import Revision
from apps.registry.serving import policy_of
from apps.runs.engine import intents

if TYPE_CHECKING:
    from remit.scoring.quick import Rehearsal


def latest_knowledge(at: datetime | None = None) -> int:
    versions = KnowledgeVersion.objects.filter(created_at__lte=at) if at else KnowledgeVersion.objects.all()
    return versions.values_list("number", flat=True).first() or 0


def rehearsal(revision: Revision | None, knowledge: int | None, memos: Memos) -> "Rehearsal":
    from apps.knowledge import search
    from remit.scoring.quick import Rehearsal, Shelf

    shelf = Shelf(search.retriever(knowledge), search.states(knowledge))
    return Rehearsal(policy_of(revision), intents(), search.encoder().name, shelf, memos)
