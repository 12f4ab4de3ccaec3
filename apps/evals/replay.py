"""Puts what people really asked and did to another revision, and says what differs. Nothing is executed."""

import json
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cache, lru_cache, partial
from itertools import chain
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import TextField
from django.db.models.functions import Cast
from django.utils import timezone

from apps.registry.models import Revision
from apps.registry.serving import policy_of
from apps.runs.models import Denial, Step
from remit.policy import impact, urls
from remit.policy.compiled import Policy
from remit.policy.gate import check_call
from remit.policy.guard import Guard
from remit.policy.request import Request
from remit.policy.schema import Offer
from remit.policy.verdict import Verdict

DAYS = 30
MOST_CALLS = 5000  # of each kind, newest first
_text = partial(Cast, output_field=TextField())  # JSON is parsed only where it is needed
_FIELDS = ("session", _text("exchange__roles"), "system")


class Recorded(NamedTuple):
    roles: frozenset[str]
    system: str
    action: str  # a controller's key, or for a request that none claimed its method and address
    url: str = ""
    arguments: str = ""  # JSON
    is_request: bool = False


@dataclass
class Flip:
    """Recorded calls that two revisions decide differently. A decision is allow, ask, deny or invalid."""

    action: str
    system: str
    roles: tuple[str, ...]
    before: str
    after: str
    reason: str  # the new revision's
    count: int = 0
    sessions: list[UUID] = field(default_factory=list)  # the latest few


class Replay(NamedTuple):
    flips: list[Flip]  # commonest first
    examined: int
    complete: bool  # False: only the latest calls of the period were examined


def flipped_calls(old: Revision | None, new: Revision, days: int = DAYS) -> Replay:
    judge, since = _judge(policy_of(old), policy_of(new)), timezone.now() - timedelta(days=days)
    flips: dict[tuple[object, ...], Flip] = {}
    kinds = [*(_steps(kind, since, judge) for kind in (Step.Kind.CALL, Step.Kind.REQUEST)), _refusals(since)]
    counts, recorded = zip(*kinds, strict=True)
    for session, call in chain(*recorded):
        (before, _why), (after, reason) = judge.both(call)
        if before != after:
            shape = (call.action, call.system, tuple(sorted(call.roles)), before, after)
            flip = flips.get(shape) or flips.setdefault(shape, Flip(*shape, str(reason)))
            flip.count += 1
            flip.sessions = list(dict.fromkeys([*flip.sessions, session]))[:3]
    return Replay(sorted(flips.values(), key=lambda flip: -flip.count), sum(counts), max(counts) < MOST_CALLS)


def _steps(kind: str, since: datetime, judge: "_Judge") -> tuple[int, list[tuple[UUID, Recorded]]]:
    """How many there are, and those that the change can reach. Only those are read in full."""
    latest = Step.objects.filter(kind=kind, created_at__gte=since).order_by("-created_at")[:MOST_CALLS]
    places = list(latest.values_list("pk", "system", "url"))
    reached = Step.objects.filter(pk__in=[pk for pk, *place in places if judge.may_differ(*place)]).order_by("-pk")
    recorded, is_request = [], kind == Step.Kind.REQUEST
    for session, roles, system, action, url, sent in reached.values_list(*_FIELDS, "action", "url", _text("input")):
        name = action or (f"{json.loads(sent)['method']} {url.partition('?')[0]}" if is_request else "")
        recorded.append((session, Recorded(_roles(roles), system, name, url, sent, is_request)))
    return len(places), recorded


def _refusals(since: datetime) -> tuple[int, list[tuple[UUID, Recorded]]]:
    refused = Denial.objects.filter(kind="request", created_at__gte=since).exclude(controller="")
    rows = list(refused.order_by("-created_at").values_list(*_FIELDS, "controller")[:MOST_CALLS])
    return len(rows), [(session, Recorded(_roles(roles), *call)) for session, roles, *call in rows]


@lru_cache(1024)
def _roles(text: str) -> frozenset[str]:
    return frozenset(json.loads(text))


class _Judge:
    def __init__(self, old: Policy, new: Policy) -> None:
        self._old, self._new = old, new
        self._guard, self._at_home, self._at = cache(Guard), cache(Policy.at_home), lru_cache(64)(Policy.assembly_at)
        self.both = lru_cache(4 * MOST_CALLS)(self._both)
        self._systems = impact.touched_systems(old, new)
        self._origins = impact.touched_origins(old, new, self._systems)
        self._is_touched = lru_cache(MOST_CALLS)(self._touches)

    def may_differ(self, system: str, url: str) -> bool:
        return system in self._systems or self._is_touched("/".join(url.split("/", 3)[:3]))

    def _touches(self, start_of_url: str) -> bool:
        address = urls.parse(start_of_url)
        return urls.overlap({address.origin}, self._origins) if address else bool(start_of_url)

    def _both(self, call: Recorded) -> list[tuple[str, object]]:
        # Otherwise it was a workflow's step, or on a page that its content placed.
        by_address = not call.is_request and self._at(self._old, call.url, call.roles).system == call.system
        return [self._decide(policy, call, by_address) for policy in (self._old, self._new)]

    def _decide(self, policy: Policy, call: Recorded, by_address: bool) -> tuple[str, object]:
        """The decision, and a reason that is worded only if it is shown."""
        verdict = self._verdict(policy, call, by_address)
        before, after = _offer(self._old, call.action), _offer(self._new, call.action)
        revised = before and after and before.parameters != after.parameters and not (verdict.denied or call.is_request)
        if revised and (problem := _misfit(_offer(policy, call.action), json.loads(call.arguments or "null"))):
            return "invalid", problem
        return verdict.decision, verdict.reason

    def _verdict(self, policy: Policy, call: Recorded, by_address: bool) -> Verdict:
        at_home = not by_address and call.system in policy.systems
        assembly = self._at_home(policy, call.system, call.roles) if at_home else self._at(policy, call.url, call.roles)
        if not call.is_request:
            return check_call(assembly, call.action)
        sent = json.loads(call.arguments)
        body = b"" if sent["method"] in ("GET", "HEAD") else json.dumps(sent.get("fields", {})).encode()
        request = Request(sent["method"], call.url, {"content-type": "application/json"}, body)
        return self._guard(policy).judge(request, assembly)


_judge = lru_cache(2)(_Judge)  # a change is looked at many times, and only the newest calls differ between them


def _offer(policy: Policy, key: str) -> Offer | None:
    return policy.controllers.get(key) or policy.config.workflows.get(key)


def _misfit(offer: Offer | None, arguments: Any) -> str:
    """Why a changed contract would refuse these recorded arguments."""
    from remit.capabilities.contract import check_arguments, with_defaults

    refusal = offer and isinstance(arguments, dict) and check_arguments(offer, with_defaults(offer, arguments))
    return refusal.message if refusal else ""
