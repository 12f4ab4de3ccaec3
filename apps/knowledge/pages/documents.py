"""Uploading, following, reading and removing documents."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any
from urllib.parse import urlencode

from django.contrib import messages
from django.core.paginator import Paginator
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from apps.accounts.access import actor_of, admin_page
from apps.admin_frame import framed
from apps.audit.actor import Duty
from apps.knowledge import actions, files, rights
from apps.knowledge.models import Batch, Document
from apps.knowledge.pages.forms import ReadingForm, ReasonForm, UploadForm
from apps.registry.pages.showing import next_page

_PASSAGES_SHOWN = 50


def upload(request: HttpRequest) -> HttpResponse:
    actor, configs = actor_of(request), rights.configs()
    actor.require(Duty.EDITOR)
    named = {key: spec.display_name for config in configs for key, spec in config.collections.items()}
    mine = {
        key: f"{name} ({key})" if name else key
        for key, name in sorted(named.items())
        if rights.may_edit(actor, key, configs)
    }
    initial = {"collection": request.GET.get("collection")}
    form = UploadForm(request.POST or None, request.FILES or None, collections=mine, initial=initial)
    if not form.is_valid():
        return framed(request, "knowledge/upload.html", title=_("Add documents"), form=form, has_collections=bool(mine))
    given = form.cleaned_data
    sources = [files.Source(file.name, file, given["encoding"]) for file in given["chosen"]]
    batch = actions.add_files(given["collection"], sources, actor=actor, reason=given["reason"], metadata=given)
    return _to_progress(request, batch)


def progress(request: HttpRequest, batch: Batch) -> HttpResponse:
    may_edit = rights.may_edit(actor_of(request), batch.collection, rights.configs())
    context = {"uploads": batch.uploads.all(), "may_edit": may_edit, "next": next_page(request)}
    return framed(request, "knowledge/progress.html", title=str(batch), batch=batch, **context)


def detail(request: HttpRequest, document: Document) -> HttpResponse:
    actor, source = actor_of(request), document.upload
    form = ReadingForm(request.POST or None, initial={**source.batch.metadata, "encoding": source.encoding})
    if form.is_valid():
        given = form.cleaned_data
        again = actions.read_again(
            source, actor=actor, reason=given["reason"], encoding=given["encoding"], metadata=given
        )
        return _to_progress(request, again)
    passages = Paginator(document.chunks.order_by("pk"), _PASSAGES_SHOWN).get_page(request.GET.get("page"))
    may_edit = rights.may_edit(actor, document.collection, rights.configs())
    return framed(
        request,
        "knowledge/document.html",
        title=document.name,
        document=document,
        passages=passages,
        form=form,
        may_edit=may_edit,
    )


def remove(request: HttpRequest, documents: Iterable[Document]) -> HttpResponse:
    """Asks why, and then makes one knowledge version for each collection."""
    actor_of(request).require(Duty.EDITOR)
    chosen = list(documents)
    form = ReasonForm(request.POST if "reason" in request.POST else None)
    if not form.is_valid():
        return framed(request, "knowledge/remove.html", title=_("Remove documents"), form=form, documents=chosen)
    names = defaultdict(list)
    for document in chosen:
        names[document.collection].append(document.name)
    with transaction.atomic():
        reason = form.cleaned_data["reason"]
        made = [actions.remove_documents(*each, actor=actor_of(request), reason=reason) for each in names.items()]
    for version in filter(None, made):
        messages.success(request, version.summary)
    return redirect("admin:knowledge_document_changelist")


@admin_page()
def original(request: HttpRequest, pk: int) -> Any:
    return files.download(get_object_or_404(Document.objects.live(), pk=pk).upload)


@admin_page(Duty.EDITOR)
@require_POST
def cancel(request: HttpRequest, pk: int) -> HttpResponse:
    batch = get_object_or_404(Batch, pk=pk)
    actions.cancel_batch(batch, actor=actor_of(request))
    return _to_progress(request, batch)


def _to_progress(request: HttpRequest, batch: Batch) -> HttpResponse:
    onwards = f"?{urlencode({'next': url})}" if (url := next_page(request)) else ""
    return redirect(reverse("admin:knowledge_batch_change", args=[batch.pk]) + onwards)
