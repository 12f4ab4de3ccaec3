"""Every change is scored as soon as it is made."""

from typing import Any

from django.dispatch import receiver

from apps.evals import queueing
from apps.knowledge.models import KnowledgeVersion
from apps.knowledge.signals import knowledge_changed
from apps.registry.models import Revision
from apps.registry.signals import released, revision_made


@receiver(revision_made)
def _score_revision(revision: Revision, **kwargs: Any) -> None:
    queueing.for_revision(revision)


@receiver(knowledge_changed)
def _score_knowledge(version: KnowledgeVersion, **kwargs: Any) -> None:
    queueing.for_knowledge(version)


@receiver(released)
def _score_live(**kwargs: Any) -> None:
    queueing.for_live()
