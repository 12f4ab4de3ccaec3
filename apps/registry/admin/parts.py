"""The admin of any draft table. Django lists and searches; every write is a page of ours, ending in one revision."""

from collections.abc import Callable
from functools import partial
from typing import Any

from django.contrib import admin
from django.contrib.admin.utils import unquote
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path, reverse
from django.utils.text import Truncator
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from apps.accounts.access import admin_page
from apps.audit.actor import Duty
from apps.audit.admin_base import DutyAdmin
from apps.registry.models import Part
from apps.registry.pages import editing, history
from apps.registry.pages.showing import confirm
from apps.registry.plans import deleting
from apps.registry.rows import Plan
from remit.text import storable


class PartAdmin(DutyAdmin):
    write_duties = (Duty.EDITOR,)
    list_display: tuple[str, ...] = ("key", "short_title", "last_change")
    list_select_related = ["revision"]
    list_per_page = 50
    search_fields = ["key", "title"]
    actions = ["delete_selected"]
    list_before_template = "registry/list_links.html"

    def get_urls(self) -> list[URLPattern]:
        def own(route: str, view: Callable[..., HttpResponse], *duties: str) -> URLPattern:
            name = f"registry_{self.opts.model_name}_{view.__name__}"
            return path(route, admin_page(*duties)(view), {"table": self.model}, name=name)

        return [
            own("deleted/", history.deleted),
            own("versions/<int:pk>/", history.version),
            own("versions/<int:pk>/restore/", history.restore, Duty.EDITOR),
            *super().get_urls(),
        ]

    def changeform_view(self, request: HttpRequest, object_id: str | None = None, *args: Any) -> HttpResponse:
        if object_id is None or request.method == "POST":
            self._require_editor(request)
        if object_id is None:
            return editing.edit(request, self.model, None)
        row = self.model.objects.filter(key=_key(object_id)).first()
        return editing.edit(request, self.model, row) if row else self._gone(request, object_id)

    def history_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> HttpResponse:
        return history.versions(request, self.model, _key(object_id))

    def delete_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> HttpResponse:
        self._require_editor(request)
        key = _key(object_id)
        if not self.model.objects.filter(key=key).exists():
            return self._gone(request, object_id)
        plan = partial(deleting.delete, [(self.model.section, key)])
        return confirm(request, _("Delete {key}").format(key=key), plan, to=self._list_url(), opts=self.opts)

    @admin.action(description=gettext_lazy("Delete"), permissions=["delete"])
    def delete_selected(self, request: HttpRequest, queryset: QuerySet[Part]) -> HttpResponse:
        names = [(self.model.section, key) for key in queryset.values_list("key", flat=True)]
        return self.confirm_action(request, _("Delete"), partial(deleting.delete, names))

    def confirm_action(self, request: HttpRequest, title: str, plan: Plan) -> HttpResponse:
        again = ("action", "select_across", "_selected_action")
        hidden = [(name, value) for name in again for value in request.POST.getlist(name)]
        return confirm(request, title, plan, to=request.get_full_path(), hidden=hidden, opts=self.opts)

    @admin.display(description=gettext_lazy("what it is"), ordering="title")
    def short_title(self, row: Part) -> str:
        return Truncator(row.title).chars(90)

    @admin.display(description=gettext_lazy("last changed"), ordering="revision_id")
    def last_change(self, row: Part) -> str:
        return f"{row.revision} {row.revision.actor}"

    def _gone(self, request: HttpRequest, object_id: str) -> HttpResponse:
        if not self.model.history.filter(key=_key(object_id)).exists():
            raise Http404
        self.message_user(request, _("{key} has been deleted.").format(key=_key(object_id)), "warning")
        return redirect(f"admin:registry_{self.opts.model_name}_history", object_id)

    def _list_url(self) -> str:
        return reverse(f"admin:registry_{self.opts.model_name}_changelist")

    def _require_editor(self, request: HttpRequest) -> None:
        if not self.has_change_permission(request):
            raise PermissionDenied


def _key(object_id: str) -> str:
    return storable(unquote(object_id))
