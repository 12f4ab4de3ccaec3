"""The log's pages. Nobody can add, change or delete an entry."""

from datetime import datetime, time
from typing import Any

from django.contrib import admin
from django.contrib.admin.options import IncorrectLookupParameters
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.forms import DateField, TimeField
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect
from django.urls import URLPattern, re_path
from django.utils.text import Truncator
from django.utils.timezone import make_aware
from django.utils.translation import gettext_lazy as _
from unfold.contrib.filters.admin import DropdownFilter, RangeDateTimeFilter, TextFilter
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


class ByKind(DropdownFilter):
    title, parameter_name = _("kind"), "kind"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return list(_KINDS.items())

    def queryset(self, request: HttpRequest, queryset: QuerySet[Entry]) -> QuerySet[Entry]:
        kind = self.value() or ""
        return queryset & (reading.find(flagged=True) if kind == "flagged" else reading.find(action=kind))


class ByActor(TextFilter):
    title, parameter_name = _("actor"), "actor"

    def queryset(self, request: HttpRequest, queryset: QuerySet[Entry]) -> QuerySet[Entry]:
        wanted: dict[str, Any] = {self.parameter_name: (self.value() or "").strip()}
        return queryset & reading.find(**wanted)


class BySubject(ByActor):
    title, parameter_name = _("subject"), "subject"


class ByTime(RangeDateTimeFilter):
    def queryset(self, request: HttpRequest, queryset: QuerySet[Entry]) -> QuerySet[Entry]:
        """In the zone that the list shows. A date with no time counts whole."""
        return queryset & reading.find(since=self._moment("from", time.min), until=self._moment("to", time.max))

    def _moment(self, end: str, unless_given: time) -> datetime | None:
        day, hour = (self.used_parameters.get(f"at_{end}_{part}") for part in (0, 1))
        try:
            day, hour = DateField(required=bool(hour)).clean(day), TimeField(required=False).clean(hour)
        except ValidationError as error:
            raise Refused(f"{_('time')}: {error.messages[0]}") from None
        return make_aware(datetime.combine(day, unless_given if hour is None else hour)) if day else None


@admin.register(Entry)
class EntryAdmin(DutyAdmin):
    list_display = ["number", "at", "actor", "marked_action", "subject", "short_reason"]
    list_display_links = ["number", "at"]
    list_filter = [ByKind, ByActor, BySubject, ("at", ByTime)]
    list_filter_submit = True
    list_per_page = 50
    paginator = InfinitePaginator  # counting what a search finds would read the whole log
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
        try:
            return reading.download(self.get_changelist_instance(request).queryset, kind)
        except IncorrectLookupParameters:
            return redirect("admin:audit_entry_changelist")

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Entry], search_term: str
    ) -> tuple[QuerySet[Entry], bool]:
        return queryset & reading.find(search=search_term), False

    @admin.display(description=_("action"))
    def marked_action(self, entry: Entry) -> str:
        return f"⚑ {entry.action}" if entry.flagged else entry.action

    @admin.display(description=_("reason"))
    def short_reason(self, entry: Entry) -> str:
        return Truncator(entry.reason).chars(100)
