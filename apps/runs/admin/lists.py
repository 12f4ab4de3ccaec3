"""Sessions, steps, denials and approvals. Nobody can change them, and each leads to its session's trace."""

from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import Count, QuerySet, Sum
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _
from unfold.paginator import InfinitePaginator

from apps.audit.admin_base import DutyAdmin
from apps.runs.admin import filters
from apps.runs.admin.trace import trace
from apps.runs.models import Approval, Denial, Session, Step


class TraceListAdmin(DutyAdmin):
    list_per_page = 50
    list_filter_submit = True
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER
    ordering: tuple[str, ...] = ("-id",)
    sortable_by = ()
    heavy_fields: tuple[str, ...] = ()

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return self.model.objects.defer(*self.heavy_fields).order_by(*self.ordering)  # type: ignore[no-any-return]

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        if request.method == "POST":
            raise PermissionDenied
        row = self.get_object(request, object_id)
        if row is None:
            raise Http404
        return self.open(request, row)

    def open(self, request: HttpRequest, row: Any) -> HttpResponse:
        anchor = f"{row._meta.concrete_model._meta.model_name}-{row.pk}"
        return redirect(f"{reverse('admin:runs_session_change', args=[row.session_id])}?open={anchor}#{anchor}")


@admin.register(Session)
class SessionAdmin(TraceListAdmin):
    list_display = ("first_request", "person", "system", "state", "helpful", "revision", "tokens", "created_at")
    list_filter = (
        filters.ByPerson,
        filters.BySystem,
        filters.ByControllerUsed,
        filters.ByRevision,
        "status",
        "outcome",
        "helpful",
        "created_at",
    )
    search_fields = ("task", "=id")
    search_help_text = _("Words of the first request, or a request id")
    list_before_template = "runs/admin/totals.html"
    ordering = ("-created_at",)
    heavy_fields = ("memory",)

    @admin.display(description=_("task"))
    def first_request(self, session: Session) -> str:
        return Truncator(session.task).chars(70)

    @admin.display(description=_("status"))
    def state(self, session: Session) -> str:
        return render_to_string("runs/status.html", {"session": session})

    @admin.display(description=_("tokens"))
    def tokens(self, session: Session) -> int:
        return session.prompt_tokens + session.completion_tokens

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> Any:
        response = super().changelist_view(request, extra_context)
        if listed := getattr(response, "context_data", {}).get("cl"):
            sums = {name: Sum(name, default=0) for name in ("prompt_tokens", "completion_tokens", "cost")}
            response.context_data["totals"] = listed.queryset.aggregate(sessions=Count("*"), **sums)
        return response

    def open(self, request: HttpRequest, row: Session) -> HttpResponse:
        return trace(request, row)


@admin.register(Step)
class StepAdmin(TraceListAdmin):
    list_display = ("created_at", "kind", "what", "system", "person", "verdict", "error", "took", "revision")
    list_filter = (
        filters.ByController,
        filters.BySystem,
        filters.ByPerson,
        filters.ByRevision,
        filters.ByError,
        "kind",
        "created_at",
    )
    paginator = InfinitePaginator
    heavy_fields = ("input", "output")

    @admin.display(description=_("action"))
    def what(self, step: Step) -> str:
        return Truncator(step.action).chars(60)

    @admin.display(description=_("time (ms)"))
    def took(self, step: Step) -> int:
        return round(step.milliseconds)


@admin.register(Denial)
class DenialAdmin(TraceListAdmin):
    list_display = ("created_at", "kind", "what", "system", "controller", "reason")
    list_filter = (filters.ByController, filters.BySystem, "kind", "created_at")
    paginator = InfinitePaginator

    @admin.display(description=_("target"))
    def what(self, denial: Denial) -> str:
        return Truncator(denial.target).chars(60)


@admin.register(Approval)
class ApprovalAdmin(TraceListAdmin):
    list_display = ("created_at", "action", "system", "requester", "approver_role", "state", "answered_by")
    list_filter = (filters.BySystem, "state", "created_at")
    list_select_related = ("session",)
    search_fields = ("action", "=answered_by", "=session__person")
    heavy_fields = ("session__memory", "values")

    @admin.display(description=_("person"))
    def requester(self, approval: Approval) -> str:
        return approval.session.person
