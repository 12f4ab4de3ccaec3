"""The list of revisions, and each one's changes. Releasing is left to the review pages."""

from functools import partial
from typing import Any

from django.contrib import admin
from django.core.paginator import Paginator
from django.db.models import OuterRef, QuerySet, Subquery
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import URLPattern, path, reverse
from django.utils.text import Truncator
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from apps.accounts.access import actor_of, admin_page
from apps.audit.actor import Duty
from apps.audit.admin_base import DutyAdmin
from apps.registry import actions, diffs, serving
from apps.registry.models import Release, Revision
from apps.registry.pages.showing import confirm, page
from apps.registry.plans import undoing


@admin.register(Revision)
class RevisionAdmin(DutyAdmin):
    list_display = ["number", "created_at", "actor", "short_reason", "summary", "released"]
    list_display_links = ["number", "short_reason"]
    list_per_page = 50
    search_fields = ["actor", "reason", "summary", "^content_hash"]
    list_filter = ["created_at", "imported"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Revision]:
        share = Release.objects.filter(revision=OuterRef("pk")).values("share")[:1]
        return Revision.objects.annotate(share=Subquery(share))

    def get_urls(self) -> list[URLPattern]:
        view = admin_page(Duty.EDITOR, Duty.APPROVER)(_revert)
        return [path("<int:number>/revert/", view, name="registry_revision_revert"), *super().get_urls()]

    def changeform_view(self, request: HttpRequest, object_id: str | None = None, *args: Any) -> HttpResponse:
        revision = self.get_object(request, object_id) if object_id else None
        if revision is None:
            raise Http404
        return page(
            request,
            "revision",
            title=_("Revision {number}").format(number=revision.number),
            opts=self.opts,
            original=revision,
            shown=Paginator(diffs.between(revision.parent, revision), 50).get_page(request.GET.get("page")),
            live=serving.live_revision(),
            may_revert=actor_of(request).has(Duty.EDITOR, Duty.APPROVER),
        )

    @admin.display(description=gettext_lazy("reason"))
    def short_reason(self, revision: Revision) -> str:
        return Truncator(revision.reason).chars(100)

    @admin.display(description=gettext_lazy("released to"))
    def released(self, revision: Any) -> str:
        return f"{revision.share}%" if revision.share else ""


def _revert(request: HttpRequest, number: int) -> HttpResponse:
    revision = get_object_or_404(Revision, number=number)
    return confirm(
        request,
        _("Revert revision {number}").format(number=number),
        partial(undoing.revert, revision),
        act=partial(actions.revert, revision),
        to=reverse("admin:registry_revision_changelist"),
    )
