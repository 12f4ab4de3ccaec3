"""How the API's lists are paged."""

from typing import Any

from rest_framework.pagination import LimitOffsetPagination
from rest_framework.request import Request
from rest_framework.response import Response


class Pages(LimitOffsetPagination):
    max_limit = 1000

    def get_offset(self, request: Request) -> int:
        return min(super().get_offset(request), 2**31)  # no database takes an integer of any size


class UncountedPages(Pages):
    """For a list that would have to be read whole to be counted. `count` is null until its last page."""

    def paginate_queryset(self, queryset: Any, request: Request, view: Any = None) -> list[Any]:
        self.request, self.offset = request, self.get_offset(request)
        self.limit = limit = self.get_limit(request) or 1
        rows = list(queryset[self.offset : self.offset + limit + 1])
        self.count = self.offset + len(rows)
        self._is_last = len(rows) <= limit and bool(rows or not self.offset)
        return rows[:limit]

    def get_paginated_response(self, data: Any) -> Response:
        response = super().get_paginated_response(data)
        response.data["count"] = self.count if self._is_last else None
        return response

    def get_paginated_response_schema(self, schema: dict[str, Any]) -> dict[str, Any]:
        described = super().get_paginated_response_schema(schema)
        described["properties"]["count"]["nullable"] = True
        return described
