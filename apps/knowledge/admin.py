from typing import Any

from django.contrib import admin
from django.db.models import Count, Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from apps.audit.actor import Duty
from apps.audit.admin_base import DutyAdmin
from apps.knowledge.indexes import latest_versions
from apps.knowledge.models import Batch, Document, KnowledgeVersion, Upload
from apps.knowledge.pages import documents


class CollectionFilter(admin.SimpleListFilter):
    title = gettext_lazy("collection")
    parameter_name = "collection"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        keys = {*latest_versions().values_list("collection", flat=True), *filter(None, [self.value()])}
        return [(key, key) for key in sorted(keys)]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return queryset.filter(collection=self.value()) if self.value() else queryset


class KnowledgeAdmin(DutyAdmin):
    show_full_result_count = False
    list_per_page = 50

    def found(self, request: HttpRequest, object_id: str) -> Any:
        if (row := self.get_object(request, object_id)) is None:
            raise Http404
        return row


@admin.register(Document)
class DocumentAdmin(KnowledgeAdmin):
    write_duties = (Duty.EDITOR,)
    list_display = ["name", "collection", "passages", "sub_domain", "doc_type", "updated", "encoding", "added_in"]
    list_filter = [CollectionFilter, "sub_domain", "doc_type"]
    list_select_related = ["upload"]
    search_fields = ["name", "title"]
    ordering = ["collection", "name", "pk"]
    actions = ["delete_selected"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Document]:
        return Document.objects.live()

    @admin.display(description=gettext_lazy("encoding"))
    def encoding(self, document: Document) -> str:
        return document.upload.encoding

    @admin.action(description=gettext_lazy("Remove the selected documents"), permissions=["delete"])
    def delete_selected(self, request: HttpRequest, queryset: QuerySet[Document]) -> HttpResponse:
        return documents.remove(request, queryset)

    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return documents.upload(request)

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        return documents.detail(request, self.found(request, object_id))

    def delete_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        return documents.remove(request, [self.found(request, object_id)])


@admin.register(Batch)
class BatchAdmin(KnowledgeAdmin):
    list_display = ["__str__", "status", "files", "actor", "reason", "created_at"]
    list_filter = [CollectionFilter, "status"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Batch]:
        failed = Count("uploads", filter=Q(uploads__status=Upload.Status.FAILED))
        return Batch.objects.annotate(total=Count("uploads"), failed=failed).order_by("-pk")

    @admin.display(description=gettext_lazy("files"))
    def files(self, batch: Any) -> str:
        counted = _("{total}, of which {failed} failed") if batch.failed else "{total}"
        return counted.format(total=batch.total, failed=batch.failed)

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        return documents.progress(request, self.found(request, object_id))


@admin.register(KnowledgeVersion)
class KnowledgeVersionAdmin(KnowledgeAdmin):
    list_display = ["number", "change", "actor", "reason", "created_at"]
    list_filter = [CollectionFilter]
    search_fields = ["actor", "reason"]
    fields = ["number", "change", "named", "passages", "actor", "reason", "created_at"]

    @admin.display(description=gettext_lazy("change"))
    def change(self, version: KnowledgeVersion) -> str:
        return version.summary

    @admin.display(description=gettext_lazy("documents"))
    def named(self, version: KnowledgeVersion) -> str:
        return "\n".join(version.names)
