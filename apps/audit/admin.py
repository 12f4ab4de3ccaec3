"""The log's pages. Nobody can add, change or delete an entry."""

from datetime import UTC, datetime, time
from typing import Any

from django.contrib import admin
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.forms import DateField, DateTimeField, TimeField
from django.forms.utils import ErrorDict
from django.http import HttpRequest, HttpResponseBase
from django.urls import URLPattern, re_path
from django.utils.text import Truncator
from django.utils.timezone import make_aware
from django.utils.translation import gettext_lazy as _
from unfold.contrib.filters.admin import DropdownFilter, RangeDateTimeFilter, TextFilter
from unfold.contrib.filters.forms import RangeDateTimeForm
from unfold.paginator import InfinitePaginator

from apps.audit import reading
from apps.audit.admin_base import DutyAdmin
from apps.audit.models import SEARCHED, Entry
from remit.errors import Refused

_KINDS = {
    "flagged": _("Flagged: overrides and grants to oneself"),
    "revision.made": _("Configuration changes"),
    "knowledge": _("Document changes"),
    "change": _("Reviews and overrides"),
    "revision.released": _("Releases"),
    "release.rolled_back": _("Rollbacks"),
    "account": _("Accounts, grants and sign-ins"),
    "token": _("API tokens"),
    "secret": _("Secrets"),
    "login": _("Saved logins"),
    "approval": _("Approvals in sessions"),
    "call.denied": _("Denied calls"),
    "request.denied": _("Denied requests"),
    "write": _("Writes"),
    "halt": _("Kill switches"),
}
_PARAMETERS = {"p", "q", "kind", "actor", "subject", "at_from_0", "at_from_1", "at_to_0", "at_to_1"}


class _Control:
    """A filter that only draws itself. `_found` applies them all together."""

    def queryset(self, request: HttpRequest, queryset: QuerySet[Entry]) -> QuerySet[Entry]:
        return queryset


class ByKind(_Control, DropdownFilter):
    title, parameter_name = _("kind"), "kind"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return list(_KINDS.items())


class ByActor(_Control, TextFilter):
    title, parameter_name = _("actor"), "actor"


class BySubject(ByActor):
    title, parameter_name = _("subject"), "subject"


class _TimesForm(RangeDateTimeForm):
    def full_clean(self) -> None:
        """`_moment` has checked them already. This form would show an error for a date with no time."""
        self._errors = ErrorDict()


class ByTime(_Control, RangeDateTimeFilter):
    form_class = _TimesForm


def _found(request: HttpRequest) -> reading.Found:
    if unknown := [name for name in request.GET if name not in _PARAMETERS and not name.startswith("_")]:
        raise Refused(_("This list has no filter called {name}.").format(name=unknown[0]))
    search, kind, actor, subject = (request.GET.get(name, "").strip() for name in ("q", "kind", "actor", "subject"))
    since, until = _moment(request, "at_from", time.min), _moment(request, "at_to", time.max)
    return reading.find(search, actor, "" if kind == "flagged" else kind, subject, since, until, kind == "flagged")


def _moment(request: HttpRequest, name: str, unless_given: time) -> datetime | None:
    """In the zone that the list shows. A date with no time counts whole."""
    try:
        hour = TimeField(required=False).clean(request.GET.get(f"{name}_1"))
        day = DateField(required=hour is not None).clean(request.GET.get(f"{name}_0"))
        return (
            make_aware(datetime.combine(day, unless_given if hour is None else hour)).astimezone(UTC) if day else None
        )
    except (ValidationError, OverflowError):
        raise Refused(DateTimeField.default_error_messages["invalid"]) from None


@admin.register(Entry)
class EntryAdmin(DutyAdmin):
    list_display = ["number", "at", "actor", "marked_action", "subject", "short_reason"]
    list_display_links = ["number", "at"]
    list_filter = [ByKind, ByActor, BySubject, ("at", ByTime)]
    list_filter_submit = True
    list_per_page = 50
    sortable_by = ()
    list_before_template = "audit/tools.html"
    search_fields = SEARCHED
    fields = reading.COLUMNS
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.export)
        return [re_path(r"^export\.(csv|json)$", view, name="audit_entry_export"), *super().get_urls()]

    def export(self, request: HttpRequest, kind: str) -> HttpResponseBase:
        """Everything that the list's search and filters find."""
        return reading.download(_found(request), kind)

    def get_paginator(self, request: HttpRequest, queryset: Any, per_page: int, *args: Any, **kwargs: Any) -> Any:
        return InfinitePaginator(_found(request), per_page)  # counting what a search finds would read the whole log

    @admin.display(description=_("action"))
    def marked_action(self, entry: Entry) -> str:
        return f"⚑ {entry.action}" if entry.flagged else entry.action

    @admin.display(description=_("reason"))
    def short_reason(self, entry: Entry) -> str:
        return Truncator(entry.reason).chars(100)
