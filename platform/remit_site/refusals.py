"""Shows a refusal that a page did not handle itself, in place of a server error."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin

from remit.errors import Refused
from remit_site.api_errors import status_of


class RefusalMiddleware(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, Refused):
            return None
        return render(request, "remit/refused.html", {"message": str(error)}, status=status_of(error))
