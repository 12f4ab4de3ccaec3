"""The pages that belong to no app."""

from django.contrib.auth.decorators import login_required
from django.db import DatabaseError, connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.views.decorators.csrf import csrf_exempt
from rest_framework.exceptions import NotFound


@login_required
def front_door(request: HttpRequest) -> HttpResponse:
    return redirect("/admin/" if request.user.is_staff else "/console/")


@csrf_exempt
def no_such_call(request: HttpRequest) -> HttpResponse:
    """A script expects JSON from the API, even at a wrong address."""
    return JsonResponse({"detail": NotFound.default_detail}, status=404)


def health(request: HttpRequest) -> HttpResponse:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except DatabaseError:
        return JsonResponse({"status": "the database is unreachable"}, status=503)
    return JsonResponse({"status": "ok"})
