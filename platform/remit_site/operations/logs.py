"""Puts a request id on every log line, and on every response."""

import logging
import re
import uuid
from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

from remit.request_id import request_id

_USABLE = re.compile(r"[A-Za-z0-9_.-]{8,64}")


class RequestIdFilter(logging.Filter):
    def filter(self, record: logging.LogRecord) -> bool:
        record.request_id = request_id.get()
        return True


class RequestIdMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self._get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        given = request.headers.get("X-Request-ID", "")
        # Not reset afterwards: Django logs a failed response only once all middleware has returned.
        request_id.set(given if _USABLE.fullmatch(given) else str(uuid.uuid4()))
        response = self._get_response(request)
        response["X-Request-ID"] = request_id.get()
        return response
