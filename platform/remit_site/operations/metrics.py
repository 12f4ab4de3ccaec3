"""Prometheus metrics. They are read from the database, so any web process answers for the whole install."""

from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import timedelta
from typing import Any

from django.db.models import Count, Min
from django.http import HttpResponse
from django.utils import timezone
from drf_spectacular.utils import extend_schema
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector
from rest_framework.negotiation import BaseContentNegotiation
from rest_framework.request import Request
from rest_framework.views import APIView

from apps.accounts.access import HasDuty
from apps.audit.models import Entry
from apps.registry import serving
from apps.runs.models import BUSY, Denial, Session, Status, Step


class Gauges(Collector):
    def collect(self) -> Iterator[GaugeMetricFamily]:
        now, live = timezone.now(), serving.live_revision()
        hour = now - timedelta(hours=1)
        busy = dict(Session.objects.filter(status__in=BUSY).values_list("status").annotate(Count("pk")).order_by())
        yield _by("sessions", "Sessions that have not ended.", ["status"], [(s, busy.get(s, 0)) for s in BUSY])
        oldest = Session.objects.filter(status=Status.QUEUED).aggregate(at=Min("queued_at"))["at"] or now
        yield _gauge(
            "queue_wait_seconds", "How long the oldest queued session has waited.", (now - oldest).total_seconds()
        )

        # Counted here, because to group them the database would walk the index of every session's status.
        ended = Counter(Session.objects.filter(ended_at__gte=hour).order_by().values_list("status", flat=True)).items()
        yield _by("sessions_ended_last_hour", "Sessions that ended in the last hour.", ["status"], ended)
        calls = (
            Step.objects.filter(kind="call", created_at__gte=hour).values_list("system", "error").annotate(Count("pk"))
        )
        yield _by("calls_last_hour", "Controller calls in the last hour.", ["system", "error"], calls.order_by())
        denials = Denial.objects.filter(created_at__gte=hour).values_list("kind").annotate(Count("pk")).order_by()
        yield _by("denials_last_hour", "Refused calls and requests in the last hour.", ["kind"], denials)

        yield _gauge("live_revision", "The number of the live revision.", live.number if live else 0)
        yield _gauge(
            "audit_entries", "Entries in the audit log.", Entry.objects.values_list("pk", flat=True).first() or 0
        )


class _AnyAccept(BaseContentNegotiation):
    def select_renderer(self, request: Request, renderers: Any, format_suffix: str | None = None) -> Any:
        return renderers[0], renderers[0].media_type


@extend_schema(exclude=True)
class Metrics(APIView):
    permission_classes = [HasDuty]
    content_negotiation_class = _AnyAccept

    def get(self, request: Request) -> HttpResponse:
        return HttpResponse(generate_latest(Gauges()), content_type=CONTENT_TYPE_LATEST)


def _gauge(name: str, description: str, value: float) -> GaugeMetricFamily:
    return GaugeMetricFamily(f"remit_{name}", description, value)


def _by(name: str, description: str, labels: list[str], rows: Iterable[tuple[Any, ...]]) -> GaugeMetricFamily:
    family = GaugeMetricFamily(f"remit_{name}", description, labels=labels)
    for *values, count in rows:
        family.add_metric([str(value) for value in values], count)
    return family
