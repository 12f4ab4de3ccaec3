"""Deletes old screenshots and traces, in small batches. The audit log is never touched."""

from datetime import datetime, timedelta

from django.conf import settings
from django.core.files.storage import default_storage
from django.db.models import QuerySet
from django.utils import timezone

from apps.runs.models import Session, Step, TrafficShape

BATCH = 200


def delete_expired() -> None:
    if days := settings.REMIT_SCREENSHOT_DAYS:
        _delete_screenshots(Step.objects.filter(created_at__lt=_ago(days)))
    if days := settings.REMIT_TRACE_DAYS:
        expired = Session.objects.filter(ended_at__lt=_ago(days)).order_by()
        while old := list(expired.values_list("pk", flat=True)[:BATCH]):
            _delete_screenshots(Step.objects.filter(session__in=old))
            Session.objects.filter(pk__in=old).delete()
        TrafficShape.objects.filter(last_seen_at__lt=_ago(days)).delete()


def _ago(days: int) -> datetime:
    return timezone.now() - timedelta(days=days)


def _delete_screenshots(steps: QuerySet[Step]) -> None:
    while batch := dict(steps.exclude(screenshot="").order_by().values_list("pk", "screenshot")[:BATCH]):
        for name in batch.values():
            default_storage.delete(name)
        Step.objects.filter(pk__in=batch).update(screenshot="")
