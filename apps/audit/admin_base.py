"""The base of every admin class: any duty may read, and only the named duties may write."""

from typing import Any

from django.http import HttpRequest
from unfold.admin import ModelAdmin


class DutyAdmin(ModelAdmin):
    write_duties: tuple[str, ...] | None = None  # None: read-only for everyone. (): administrators alone

    def has_module_permission(self, request: HttpRequest) -> bool:
        return bool(request.user.is_staff)

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return bool(request.user.is_staff)

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        actor = getattr(request.user, "actor", None)
        return self.write_duties is not None and actor is not None and actor.has(*self.write_duties)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return self.has_change_permission(request)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.has_change_permission(request, obj)
