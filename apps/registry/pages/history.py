"""An object's past: its versions, one of them in full, and the objects that were deleted."""

import json
from functools import partial
from itertools import zip_longest

from django.core.paginator import Paginator
from django.db.models import Max
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from apps.registry.diffs import PartChange
from apps.registry.models import Part
from apps.registry.pages.editing import generated
from apps.registry.pages.showing import confirm, page
from apps.registry.plans import undoing

PER_PAGE = 25


def versions(request: HttpRequest, table: type[Part], key: str) -> HttpResponse:
    past = table.history.filter(key=key).select_related("revision").order_by("-revision_id")
    shown = Paginator(past, PER_PAGE).get_page(request.GET.get("page"))
    if not shown.paginator.count:
        raise Http404
    found = list(past[shown.start_index() - 1 : shown.end_index() + 1])
    states = [None if version.history_type == "-" else json.loads(version.spec) for version in found]
    entries = [
        (version, [PartChange(table.section, key, before, after)])
        for version, after, before in zip_longest(found, states, states[1:])
    ]
    row = table._default_manager.filter(key=key).first()
    title = _("History of {key}").format(key=key)
    return page(
        request, "history", title=title, entries=entries[:PER_PAGE], shown=shown, opts=table._meta, original=row
    )


def version(request: HttpRequest, table: type[Part], pk: int) -> HttpResponse:
    found = get_object_or_404(table.history.select_related("revision"), pk=pk)
    title = _("{key} in revision {number}").format(key=found.key, number=found.revision_id)
    context = {"opts": table._meta, "version": found}
    return page(request, "version", title=title, generated=generated(request, table, unfolded=True), **context)


def restore(request: HttpRequest, table: type[Part], pk: int) -> HttpResponse:
    found = get_object_or_404(table.history, pk=pk)
    plan = partial(undoing.restore, (table.section, found.key), found.revision)
    title = _("Restore {key}").format(key=found.key)
    return confirm(request, title, plan, to=table(key=found.key).get_absolute_url(), opts=table._meta)


def deleted(request: HttpRequest, table: type[Part]) -> HttpResponse:
    gone = table.history.filter(history_type="-").exclude(key__in=table._default_manager.values("key"))
    latest = gone.order_by().values("key").annotate(last=Max("pk")).values("last")
    found = table.history.filter(pk__in=latest).select_related("revision").order_by("-revision_id", "key")
    shown = Paginator(found, PER_PAGE).get_page(request.GET.get("page"))
    title = _("Deleted {nouns}").format(nouns=table._meta.verbose_name_plural)
    return page(request, "deleted", title=title, opts=table._meta, shown=shown)
