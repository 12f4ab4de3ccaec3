"""Works through a batch: reads, embeds and stages each file, then publishes them all as one knowledge version."""

from collections.abc import Callable, Iterator
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from apps.audit.actor import Actor
from apps.audit.log import lock
from apps.knowledge import indexes, model_service, versions
from apps.knowledge.models import Batch, Chunk, Document, Upload
from apps.knowledge.models.intake import PENDING
from apps.knowledge.vectors import GROUP, digest_of, vectors_of
from remit.errors import Conflict, Refused, Unavailable
from remit.knowledge.chunking import searchable
from remit.knowledge.reading.records import Metadata, Record

Progress = Callable[[Upload], object]


class Indexing:
    """One attempt at a batch that has been claimed. Nothing that it stages can be searched until the end."""

    def __init__(self, batch: Batch, progress: Progress | None = None) -> None:
        self._batch, self._progress = batch, progress
        self._documents = Document.objects.filter(collection=batch.collection)
        self._staged = Document.objects.staged().filter(upload__batch=batch)
        self._sources: dict[str, str] = {}

    def run(self) -> None:
        indexes.index_of(self._batch.collection).stamp()  # so that a server that is down is noticed before any work
        self._staged.delete()
        for upload in self._batch.uploads.filter(status__in=PENDING):
            try:
                self._stage(upload)
            except (Unavailable, Conflict):
                raise
            except Refused as refusal:
                self._report(upload, status=Upload.Status.FAILED, error=str(refusal))
        self._publish()

    def _stage(self, upload: Upload) -> None:
        if not self._report(upload, status=Upload.Status.INDEXING, passages_done=0):
            return
        records = self._read(upload)
        for group in _groups(records):
            changed = self._changed(upload, group)
            texts = [searchable(record.title, *chunk) for record, _document in changed for chunk in record.chunks]
            done = upload.passages_done + sum(len(record.chunks) for record in group) - len(texts)
            for start in range(0, len(texts) or 1, GROUP):
                vectors_of(part := texts[start : start + GROUP], model_service.models())
                if not self._report(upload, passages_done=done + start + len(part)):
                    return
            self._store(changed)

    def _read(self, upload: Upload) -> list[Record]:
        from remit.knowledge.reading.formats import read

        try:
            with upload.file.open("rb") as original:
                records, encoding = read(upload.name, original.read(), upload.encoding)
        except OSError as error:
            raise Refused(_("The stored original cannot be opened: {error}").format(error=error)) from error
        if repeated := next((record.name for record in records if record.name in self._sources), None):
            problem = _('{file} in this batch already has a document called "{name}". Rename one, or add their folder.')
            raise Refused(problem.format(file=self._sources[repeated], name=repeated))
        self._sources |= {record.name: upload.name for record in records}
        self._report(upload, encoding=encoding, passages=sum(len(record.chunks) for record in records))
        return records

    def _changed(self, upload: Upload, records: list[Record]) -> list[tuple[Record, Document]]:
        live = self._documents.live().filter(name__in=[record.name for record in records])
        digests = dict(live.values_list("name", "digest"))
        documents = [(record, self._document(upload, record)) for record in records]
        return [(record, document) for record, document in documents if digests.get(record.name) != document.digest]

    def _document(self, upload: Upload, record: Record) -> Document:
        given = Metadata.model_validate(self._batch.metadata | record.metadata)
        return Document(
            collection=self._batch.collection,
            name=record.name,
            title=record.title,
            upload=upload,
            digest=digest_of(repr((record.title, record.chunks, given))),
            passages=len(record.chunks),
            sub_domain=given.sub_domain,
            doc_type=given.doc_type,
            updated=given.updated or timezone.localdate(self._batch.received_at),
        )

    @transaction.atomic
    def _store(self, changed: list[tuple[Record, Document]]) -> None:
        self._hold()
        Document.objects.bulk_create(document for _record, document in changed)
        chunks = (
            Chunk(document=document, place=place, text=text, digest=digest_of(searchable(record.title, place, text)))
            for record, document in changed
            for place, text in record.chunks
        )
        Chunk.objects.bulk_create(chunks, batch_size=GROUP)

    @transaction.atomic
    def _publish(self) -> None:
        lock()
        self._hold()
        batch, since = self._batch, self._batch.received_at
        newer = self._documents.live().filter(upload__batch__received_at__gt=since)
        for overtaken in (newer, self._documents.filter(deleted_at__gt=since)):
            self._staged.filter(name__in=overtaken.values("name")).delete()
        self._staged.exclude(upload__status=Upload.Status.INDEXING).delete()
        finished = batch.uploads.filter(status=Upload.Status.INDEXING)
        finished.filter(pk__in=self._staged.values("upload")).update(status=Upload.Status.INDEXED)
        finished.update(status=Upload.Status.UNCHANGED)
        replaced = self._documents.live().filter(name__in=self._staged.values("name"))
        made = versions.commit(batch.collection, self._staged, replaced, actor=Actor(batch.actor), reason=batch.reason)
        self._batch.held().update(status=Batch.Status.DONE, delay="", version=made)

    def _report(self, upload: Upload, **fields: Any) -> bool:
        """False if the upload has been cancelled."""
        self._hold()
        vars(upload).update(fields)
        if self._progress:
            self._progress(upload)
        return bool(Upload.objects.filter(pk=upload.pk, status__in=PENDING).update(**fields))

    def _hold(self) -> None:
        if not self._batch.held().update(heartbeat=timezone.now()):
            raise Conflict(_("This upload was cancelled, or another worker has taken it over."))


def _groups(records: list[Record]) -> Iterator[list[Record]]:
    return (records[start : start + GROUP] for start in range(0, len(records), GROUP))
