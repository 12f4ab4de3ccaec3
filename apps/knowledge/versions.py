"""Makes a knowledge version: the one moment at which documents appear and disappear."""

import logging
from functools import partial

from django.db import transaction
from django.db.models import Sum

from apps.audit.actor import Actor
from apps.audit.log import record
from apps.knowledge.models import Document, KnowledgeVersion
from apps.knowledge.models.documents import Documents
from apps.knowledge.signals import knowledge_changed
from remit.errors import Unavailable

log = logging.getLogger(__name__)
_NAMED = 100


def commit(collection: str, new: Documents, old: Documents, *, actor: Actor, reason: str) -> KnowledgeVersion | None:
    """Puts staged documents in the place of live ones. Call it in a transaction, holding the registry's lock."""
    names = list((new if new.exists() else old).order_by("name").values_list("name", flat=True)[:_NAMED])
    if not names:
        return None
    number = (KnowledgeVersion.objects.values_list("number", flat=True).first() or 0) + 1
    retired, arrived = old.update(removed_in=number), new.update(added_in=number)
    replaced = min(retired, arrived)
    counts = {"added": arrived - replaced, "replaced": replaced, "removed": retired - replaced}
    passages = Document.objects.live().filter(collection=collection).aggregate(n=Sum("passages", default=0))["n"]
    version = KnowledgeVersion.objects.create(
        number=number, collection=collection, actor=actor.name, reason=reason, names=names, passages=passages, **counts
    )
    subject = f"collection:{collection}"
    record("knowledge.changed", actor=actor, subject=subject, reason=reason, version=number, documents=names, **counts)
    transaction.on_commit(partial(_announce, version))
    return version


def _announce(version: KnowledgeVersion) -> None:
    from apps.knowledge import indexes, model_service

    try:
        indexes.level_index(version, model_service.models(), hurry=bool(version.removed))
    except Unavailable as error:
        log.warning("%s is stored, and its index will catch up later: %s", version, error)
    knowledge_changed.send_robust(KnowledgeVersion, version=version)
