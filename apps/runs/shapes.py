"""Groups refused and unclaimed requests by shape, so that a thousand of them make one line for an editor."""

import re
from collections import defaultdict
from typing import Any

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from apps.runs.models import TrafficShape
from apps.runs.models.fields import storable
from remit.agent.ports import Traffic
from remit.policy.schema import digest

READS = ("GET", "HEAD", "OPTIONS")
MOST_SHAPES = 5000
MOST_FIELD_NAMES = 40
# A number, a code that ends in one (SO-1001, issue12), a UUID or hash, or anything that is no plain word.
_ID = re.compile(r"(?!v\d+$)[A-Za-z_-]*\d[\d._-]*|[0-9a-fA-F-]{16,}|.*[^\w.@-].*|.{41,}")
# The fields that say what a request does, where many kinds of request share one path. No other value is kept.
_OPERATION_FIELD = re.compile(r"[@_]?(method|action|op|operation|operationName|cmd|command|do|service|model)", re.I)
_OPERATION = re.compile(r"[A-Za-z_][\w./:-]{0,99}")


def shape_of(traffic: Traffic) -> dict[str, Any]:
    place = {"origin": traffic.origin, "system": traffic.system or "", "on_screen": traffic.on_screen or ""}
    if traffic.system is None and traffic.method in READS:  # one extra origin would cover them all
        return place | {"method": "GET", "path": "/**", "operation": {}}
    path = "/".join("*" if _ID.fullmatch(segment) else segment for segment in traffic.path.split("/"))
    operation = {
        name: sorted(set(values))
        for name, values in sorted(traffic.fields.items())
        if _OPERATION_FIELD.fullmatch(name) and values and all(map(_OPERATION.fullmatch, values))
    }
    return place | {"method": traffic.method, "path": path, "operation": operation}


@transaction.atomic
def count(seen: list[Traffic]) -> None:
    groups = defaultdict(list)
    for traffic in seen:
        groups[digest(storable(repr(shape_of(traffic))))].append(traffic)
    for key, group in sorted(groups.items()):  # in one order, so that two workers cannot deadlock
        row = TrafficShape.objects.filter(digest=key)
        if not row.exists() and TrafficShape.objects.count() < MOST_SHAPES:
            names = sorted(group[0].fields)[:MOST_FIELD_NAMES]
            TrafficShape.objects.get_or_create(digest=key, defaults=shape_of(group[0]) | {"field_names": names})
        refused = sum(traffic.refused for traffic in group)
        row.update(seen=F("seen") + len(group), refused=F("refused") + refused, last_seen_at=timezone.now())
