"""What each collection holds, and held. Rows are never edited: a version adds some and retires others."""

import uuid
from typing import Self

from django.db import models
from django.db.models import Q
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from remit.knowledge.chunking import searchable


class KnowledgeVersion(models.Model):
    """One batch of changes to one collection."""

    number = models.PositiveIntegerField(_("number"), unique=True)
    uid = models.UUIDField(default=uuid.uuid4, unique=True)  # a number comes round again after a restore
    collection = models.CharField(_("collection"), max_length=100)
    actor = models.CharField(_("by"), max_length=200)
    reason = models.TextField(_("reason"))
    created_at = models.DateTimeField(_("when"), auto_now_add=True)
    added = models.PositiveIntegerField(_("added"), default=0)
    replaced = models.PositiveIntegerField(_("replaced"), default=0)
    removed = models.PositiveIntegerField(_("removed"), default=0)
    names = models.JSONField(_("documents"), default=list)  # the first few
    passages = models.PositiveIntegerField(_("passages afterwards"), default=0)

    class Meta:
        ordering = ["-number"]
        indexes = [models.Index(fields=["collection", "-number"])]
        verbose_name = _("knowledge version")
        verbose_name_plural = _("knowledge versions")

    def __str__(self) -> str:
        return gettext("Knowledge version {number}").format(number=self.number)

    @property
    def collections(self) -> list[str]:
        return [self.collection]

    @property
    def summary(self) -> str:
        counts = {
            gettext("{count} added"): self.added,
            gettext("{count} replaced"): self.replaced,
            gettext("{count} removed"): self.removed,
        }
        changes = ", ".join(words.format(count=count) for words, count in counts.items() if count)
        names = ", ".join(self.names[:3]) + ("…" if sum(counts.values()) > 3 else "")
        sentence = gettext("Documents in {collection}: {changes} ({names})")
        return sentence.format(collection=self.collection, changes=changes, names=names)


class Documents(models.QuerySet["Document"]):
    def live(self) -> Self:
        return self.filter(added_in__isnull=False, removed_in__isnull=True)

    def staged(self) -> Self:
        return self.filter(added_in__isnull=True)


class Document(models.Model):
    collection = models.CharField(_("collection"), max_length=100)
    name = models.CharField(_("name"), max_length=300)
    title = models.CharField(_("title"), max_length=300, blank=True)
    upload = models.ForeignKey("Upload", models.PROTECT, related_name="documents")
    digest = models.CharField(max_length=32)
    passages = models.PositiveIntegerField(_("passages"))
    sub_domain = models.CharField(_("sub-domain"), max_length=100, blank=True)
    doc_type = models.CharField(_("document type"), max_length=100, blank=True)
    updated = models.DateField(_("updated"))
    added_in = models.PositiveIntegerField(_("knowledge version"), null=True)  # empty while its batch is indexed
    removed_in = models.PositiveIntegerField(null=True)
    deleted_at = models.DateTimeField(null=True)  # set if it was removed, rather than replaced

    objects = Documents.as_manager()

    class Meta:
        indexes = [models.Index(fields=["collection", "name"])]
        verbose_name = _("document")
        verbose_name_plural = _("documents")

    def __str__(self) -> str:
        return self.name

    def is_held_at(self, version: KnowledgeVersion) -> bool:
        there = self.added_in is not None and self.added_in <= version.number < (self.removed_in or version.number + 1)
        return there and self.collection == version.collection


class Chunks(models.QuerySet["Chunk"]):
    def held_at(self, version: KnowledgeVersion) -> Self:
        still_there = Q(document__removed_in=None) | Q(document__removed_in__gt=version.number)
        return self.filter(still_there, document__collection=version.collection, document__added_in__lte=version.number)


class Chunk(models.Model):
    document = models.ForeignKey(Document, models.CASCADE, related_name="chunks")
    place = models.CharField(max_length=300, blank=True)
    text = models.TextField()
    digest = models.CharField(max_length=32, db_index=True)  # of its searchable text, which names its vector

    objects = Chunks.as_manager()

    def __str__(self) -> str:
        return self.place

    @property
    def searchable(self) -> str:
        return searchable(self.document.title, self.place, self.text)


class Embedding(models.Model):
    """One model's vector for one text, wherever that text appears."""

    digest = models.CharField(max_length=32)
    model = models.TextField()
    vector = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["digest", "model"], name="one_vector_for_each_text_and_model")]

    def __str__(self) -> str:
        return self.digest
