"""Each controller's past: which revision gave it to whom, and which release carried that."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from django.db import transaction
from django.db.models import BigIntegerField, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce

from apps.changes.models import Examined, Turn
from apps.registry import serving
from apps.registry.models import Release, Revision
from apps.runs.models import Step
from remit.policy import impact
from remit.policy.compiled import Policy
from remit.policy.schema import EVERY


class Event(NamedTuple):
    turn: Turn
    release: Release | None  # the first that carried it


def catch_up(most: int) -> bool:
    """Examines up to this many revisions, oldest first, and says whether that was all."""
    last = Examined.objects.order_by("pk").last()
    waiting = Revision.objects.filter(number__gt=last.pk if last else 0).select_related("parent").order_by("number")
    revisions = list(waiting[: most + 1])
    for revision in revisions[:most]:
        turns = list(_turns(revision, serving.policy_of(revision.parent), serving.policy_of(revision)))
        with transaction.atomic():
            if Examined.objects.get_or_create(revision=revision)[1]:
                Turn.objects.bulk_create(turns, batch_size=150)
    return len(revisions) <= most


def of(controller: str) -> QuerySet[Turn]:
    """Newest first."""
    carrying = Release.objects.filter(revision__gte=OuterRef("revision")).order_by("pk").values("pk")[:1]
    release = Coalesce("revision__takeback__rollback", Subquery(carrying), output_field=BigIntegerField())
    return Turn.objects.filter(controller=controller).select_related("revision").annotate(release=release)


def with_releases(turns: Iterable[Turn]) -> list[Event]:
    """For turns from `of`."""
    carried = [(turn, vars(turn)["release"]) for turn in turns]
    releases = Release.objects.select_related("clearance").in_bulk({pk for _turn, pk in carried if pk})
    return [Event(turn, releases.get(pk)) for turn, pk in carried]


def allowing(step: Step) -> Turn | None:
    """The last change, up to the step's revision, that gave the controller to a role that still had it then."""
    roles = {*step.exchange.roles, EVERY}
    earlier = list(of(step.controller).filter(system=step.system, revision__lte=step.revision or 0))
    for turn in earlier:
        if roles.intersection(turn.gained):
            return turn
        roles.difference_update(turn.lost)
    return next((turn for turn in earlier if turn.gained or turn.switched), None)  # held by two roles together


def _turns(revision: Revision, old: Policy, new: Policy) -> Iterator[Turn]:
    moved = {
        (grant.system, grant.name): {"gained": gained, "lost": lost}
        for grant, gained, lost, _through in impact.shifts(old, new)
        if grant.kind in ("controller", "workflow")
    }
    before, after = _switched_on(old), _switched_on(new)
    for name in sorted(moved.keys() | (before ^ after)):
        switched = name in after if (name in before) != (name in after) else None
        yield Turn(revision=revision, system=name[0], controller=name[1], switched=switched, **moved.get(name, {}))


def _switched_on(policy: Policy) -> set[tuple[str, str]]:
    return {(key, controller) for key, system in policy.systems.items() for controller in system.controllers}
