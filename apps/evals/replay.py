"""Puts what people really asked and did to another revision, and says what differs. Nothing is executed."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cache, lru_cache, partial
from itertools import chain
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import TextField
from django.db.models.functions import Cast
from django.utils import timezone
from django.utils.translation import get_language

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


class Change(NamedTuple):
    """One recorded call that flips."""

    session: UUID
    shape: tuple[str, str, tuple[str, ...], str, str]  # the first fields of its Flip
    reason: object


def flipped_calls(old: Revision | None, new: Revision, days: int = DAYS) -> Replay:
    judge, since = _judge(policy_of(old), policy_of(new), get_language()), timezone.now() - timedelta(days=days)
    kinds = [*(_steps(kind, since, judge) for kind in (Step.Kind.CALL, Step.Kind.REQUEST)), _refusals(since, judge)]
    flips: dict[tuple[object, ...], Flip] = {}
    for session, shape, reason in filter(None, chain(*kinds)):
        flip = flips.get(shape) or flips.setdefault(shape, Flip(*shape, str(reason)))
        flip.count += 1
        flip.sessions = list(dict.fromkeys([*flip.sessions, session]))[:3]
    ordered = sorted(flips.values(), key=lambda flip: -flip.count)
    return Replay(ordered, sum(map(len, kinds)), max(map(len, kinds)) < MOST_CALLS)


def _steps(kind: str, since: datetime, judge: "_Judge") -> list[Change | None]:
    """A step is read in full only if the change can reach it, and it has not been judged before."""
    latest = Step.objects.filter(kind=kind, created_at__gte=since).order_by("-created_at")[:MOST_CALLS]
    places, known = list(latest.values_list("pk", _text("created_at"), "system", "url")), judge.judged.get(kind, {})
    unknown = [pk for pk, at, *place in places if (pk, at) not in known and judge.may_differ(*place)]
    rows = Step.objects.filter(pk__in=unknown).values_list("pk", *_FIELDS, "action", "url", _text("input"))
    fresh, is_request, change_of = {}, kind == Step.Kind.REQUEST, judge.remembering()
    for pk, session, roles, system, action, url, sent in rows.order_by():
        name = action or (f"{json.loads(sent)['method']} {url.partition('?')[0]}" if is_request else "")
        fresh[pk] = change_of(session, Recorded(_roles(roles), system, name, url, sent, is_request))
    judge.judged[kind] = now = {(pk, at): known.get((pk, at)) or fresh.get(pk) for pk, at, *_place in places}
    return list(now.values())


def _refusals(since: datetime, judge: "_Judge") -> list[Change | None]:
    refused = Denial.objects.filter(kind="request", created_at__gte=since).exclude(controller="")
    rows, change_of = refused.order_by("-created_at").values_list(*_FIELDS, "controller"), judge.remembering()
    return [change_of(session, Recorded(_roles(roles), *call)) for session, roles, *call in rows[:MOST_CALLS]]


@lru_cache(1024)
def _roles(text: str) -> frozenset[str]:
    return frozenset(json.loads(text))


class _Judge:
    def __init__(self, old: Policy, new: Policy) -> None:
        self._old, self._new = old, new
        self._guard, self._at_home, self._at = cache(Guard), cache(Policy.at_home), lru_cache(64)(Policy.assembly_at)
        self.judged: dict[str, dict[tuple[int, str], Change | None]] = {}  # of each kind, the latest steps
        self._systems = impact.touched_systems(old, new)
        self._origins = impact.touched_origins(old, new, self._systems)
        self._is_touched = lru_cache(MOST_CALLS)(self._touches)

    def may_differ(self, system: str, url: str) -> bool:
        return system in self._systems or self._is_touched("/".join(url.split("/", 3)[:3]))

    def _touches(self, start_of_url: str) -> bool:
        address = urls.parse(start_of_url)
        return urls.overlap({address.origin}, self._origins) if address else bool(start_of_url)

    def remembering(self) -> Callable[[UUID, Recorded], Change | None]:
        """Judges calls that are alike only once, for as long as it is kept."""
        both = cache(self._both)

        def change_of(session: UUID, call: Recorded) -> Change | None:
            (before, _why), (after, reason) = both(call)
            if before == after:
                return None
            return Change(session, (call.action, call.system, tuple(sorted(call.roles)), before, after), reason)

        return change_of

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


@lru_cache(2)
def _judge(old: Policy, new: Policy, language: str) -> _Judge:
    """A change is looked at many times, and only the newest calls differ between them. Some reasons are worded."""
    return _Judge(old, new)


def _offer(policy: Policy, key: str) -> Offer | None:
    return policy.controllers.get(key) or policy.config.workflows.get(key)


def _misfit(offer: Offer | None, arguments: Any) -> str:
    """Why a changed contract would refuse these recorded arguments."""
    from remit.capabilities.contract import check_arguments, with_defaults

    refusal = offer and isinstance(arguments, dict) and check_arguments(offer, with_defaults(offer, arguments))
    return refusal.message if refusal else ""
