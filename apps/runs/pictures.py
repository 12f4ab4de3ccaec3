"""Serves a step's screenshot to those who may read its session. Stored files have no public address."""

from django.http import FileResponse, Http404
from django.shortcuts import get_object_or_404

from apps.accounts.models import User
from apps.runs.models import Step


def serve(user: User, step_id: int) -> FileResponse:
    steps = Step.objects.all() if user.is_staff else Step.objects.filter(session__user=user)
    step = get_object_or_404(steps.exclude(screenshot="").only("screenshot"), pk=step_id)
    try:
        file = step.screenshot.open()
    except FileNotFoundError:
        raise Http404 from None
    return FileResponse(file, content_type="image/jpeg", headers={"Cache-Control": "private, max-age=3600"})
