"""Every change to documents."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from pydantic import TypeAdapter, ValidationError

from apps.audit.actor import Actor
from apps.audit.log import lock, record
from apps.knowledge import files, indexing, jobs, tasks, versions
from apps.knowledge.models import Batch, Document, KnowledgeVersion, Upload
from apps.knowledge.models.intake import PENDING
from apps.knowledge.rights import require_editor
from apps.registry.actions import checked_reason
from remit.errors import Refused
from remit.knowledge.reading.limits import check_limit
from remit.knowledge.reading.records import Metadata
from remit.policy.schema.base import Key
from remit.text import storable

_MAX_NAMES = 10_000


def add_documents(
    collection: str,
    paths: Iterable[Path | str],
    *,
    actor: Actor,
    reason: str,
    wait: bool = True,
    metadata: Mapping[str, Any] | None = None,
) -> Batch:
    """Adds files and folders. Each of the batch's `uploads` says how its file fared."""
    return add_files(collection, files.sources_at(paths), actor=actor, reason=reason, wait=wait, metadata=metadata)


def add_files(
    collection: str,
    sources: Sequence[files.Source],
    *,
    actor: Actor,
    reason: str,
    wait: bool = False,
    metadata: Mapping[str, Any] | None = None,
    progress: indexing.Progress | None = None,
) -> Batch:
    """A document replaces the one of the same name. With `wait`, this process does the work; else a worker does."""
    batch = _batch(collection, actor, reason, metadata or {})
    if not sources:
        raise Refused(_("Choose at least one file."))
    return _start(batch, [files.keep(source) for source in sources], wait, progress)


def read_again(
    upload: Upload, *, actor: Actor, reason: str, encoding: str, metadata: Mapping[str, Any], wait: bool = False
) -> Batch:
    """Reads a kept original with another encoding or metadata. What was deleted or replaced since stays so."""
    batch = _batch(upload.batch.collection, actor, reason, metadata)
    if not upload.file:
        raise Refused(_("The original of {name} was not kept. Add the file again.").format(name=upload.name))
    batch.received_at = upload.batch.received_at
    return _start(batch, [Upload(name=upload.name, file=upload.file.name, encoding=encoding)], wait)


@transaction.atomic
def remove_documents(collection: str, names: Sequence[str], *, actor: Actor, reason: str) -> KnowledgeVersion | None:
    """A file's name stands for all of its documents. Any that is still being indexed is stopped.

    None if those were all, so that no search has changed.
    """
    require_editor(actor, collection)
    check_limit(len(names), _MAX_NAMES, _("Remove up to {limit} documents at a time, or name their file."))
    reason, names = checked_reason(reason), [storable(name) for name in names]
    lock()
    uploads = Upload.objects.filter(batch__collection=collection, name__in=names)
    by_name = Document.objects.filter(collection=collection, name__in=names)
    named = Document.objects.filter(pk__in=by_name.values("pk").union(uploads.values("documents").order_by()))
    pending = uploads.filter(status__in=PENDING)
    known = set(chain(*named.filter(removed_in=None).values_list("name", "upload__name"), *pending.values_list("name")))
    if missing := next((name for name in names if name not in known), None):
        raise Refused(_('{collection} has no document called "{name}".').format(collection=collection, name=missing))
    if pending.update(status=Upload.Status.CANCELLED) + named.staged().delete()[0]:
        record("knowledge.cancelled", actor=actor, subject=f"collection:{collection}", reason=reason, documents=names)
    named.live().update(deleted_at=timezone.now())
    return versions.commit(collection, named.none(), named.live(), actor=actor, reason=reason)


@transaction.atomic
def cancel_batch(batch: Batch, *, actor: Actor) -> None:
    require_editor(actor, batch.collection)
    if not jobs.abandon(batch, Upload.Status.CANCELLED):
        raise Refused(_("This upload has already finished."))
    record("knowledge.cancelled", actor=actor, subject=f"collection:{batch.collection}", batch=batch.pk)


def _batch(collection: str, actor: Actor, reason: str, metadata: Mapping[str, Any]) -> Batch:
    try:
        TypeAdapter(Key).validate_python(collection)
        given = Metadata.model_validate(metadata).model_dump(mode="json", exclude_defaults=True)
    except ValidationError as error:
        problem = error.errors()[0]
        raise Refused(": ".join([*map(str, problem["loc"]), problem["msg"].removeprefix("Value error, ")])) from None
    require_editor(actor, collection)
    return Batch(collection=collection, actor=actor.name, reason=checked_reason(reason), metadata=given)


def _start(batch: Batch, uploads: list[Upload], wait: bool, progress: indexing.Progress | None = None) -> Batch:
    with transaction.atomic():
        batch.status, batch.heartbeat = Batch.Status.RUNNING if wait else Batch.Status.QUEUED, timezone.now()
        batch.save()
        for upload in uploads:
            upload.batch = batch
        Upload.objects.bulk_create(uploads)
    if wait:
        jobs.run_here(batch, progress)
        batch.refresh_from_db()
    else:
        transaction.on_commit(lambda: tasks.index_batch.delay(batch.pk), robust=True)
    return batch
