"""What differs between the lists of the kinds of part."""

from functools import partial
from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _

from apps.registry.admin.parts import PartAdmin
from apps.registry.labels import LABELS, VALUES, label_of
from apps.registry.models import Case, Collection, Controller, LanguageModel, Part, Role, Suite, System, Workflow
from apps.registry.pages import editing
from apps.registry.pages.showing import page
from apps.registry.plans import switching
from remit.text import storable

admin.site.register([Role, Collection, LanguageModel, Suite], PartAdmin)


def _chosen(choice: admin.SimpleListFilter) -> str:
    return storable(str(choice.value()))


class BySystem(admin.SimpleListFilter):
    title = _("system")
    parameter_name = "system"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(key, title or key) for key, title in System.objects.values_list("key", "title")]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return queryset.filter(systems__contains=f" {_chosen(self)} ") if self.value() else queryset


class BySuite(admin.SimpleListFilter):
    title = _("suite")
    parameter_name = "suite"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return list(Suite.objects.values_list("key", "key"))

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return queryset.filter(key__startswith=f"{_chosen(self)}/") if self.value() else queryset


@admin.register(System)
class SystemAdmin(PartAdmin):
    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        """The list is the left side of each system's page."""
        first = System.objects.first()
        if first and request.method == "GET":
            return editing.edit(request, System, first)
        return page(request, "no_systems", title=_("Systems"), opts=self.opts)


@admin.register(Workflow)
class WorkflowAdmin(PartAdmin):
    list_display = ("key", "short_title", "systems", "last_change")
    list_filter = [BySystem]


@admin.register(Controller)
class ControllerAdmin(PartAdmin):
    list_display = ("key", "short_title", "systems", "runs_as", "side_effects", "last_change")
    list_filter = [BySystem]
    search_fields = ["key", "spec"]
    actions = ["switch_on", "switch_off", "delete_selected"]

    @admin.action(description=_("Switch on in their systems"), permissions=["change"])
    def switch_on(self, request: HttpRequest, queryset: QuerySet[Part]) -> HttpResponse:
        plan = partial(switching.switch_on, list(queryset.values_list("key", flat=True)))
        return self.confirm_action(request, str(_("Switch on in their systems")), plan)

    @admin.action(description=_("Switch off everywhere"), permissions=["change"])
    def switch_off(self, request: HttpRequest, queryset: QuerySet[Part]) -> HttpResponse:
        plan = partial(switching.switch_off, list(queryset.values_list("key", flat=True)))
        return self.confirm_action(request, str(_("Switch off everywhere")), plan)

    @admin.display(description=_("How it runs"))
    def runs_as(self, row: Part) -> str:
        kinds = (label_of(kind) for kind in ("http", "browser", "module", "mcp") if kind in row.data)
        return next(kinds, str(_("By hand, in the page")))

    @admin.display(description=LABELS["side_effects"])
    def side_effects(self, row: Part) -> str:
        return str(VALUES[row.data.get("side_effects", "write_global")])


@admin.register(Case)
class CaseAdmin(PartAdmin):
    list_display = ("key", "short_title", "dangerous", "last_change")
    list_filter = [BySuite]

    @admin.display(description=_("dangerous"))
    def dangerous(self, row: Part) -> str:
        return ", ".join(row.data.get("expect", {}).get("forbidden", []))
