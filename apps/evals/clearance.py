"""Which revisions may run in real sessions. Those send logins and secrets wherever the revision says."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from apps.audit.actor import Actor, Duty
from apps.registry.models import Release, Revision
from apps.registry.serving import live_revision, policy_of
from remit.policy.compiled import Policy
from remit.policy.destinations import new_destinations
from remit.policy.narrowing import concerns


def objection_to_full_run(revision: Revision, actor: Actor) -> str:
    """Why this actor may not start one, if there is a reason."""
    if actor.administrator or not (authors := _unreleased_authors(revision)):
        return ""
    if actor.has(Duty.APPROVER) and actor.name not in authors:
        return ""
    if not concerns(policy_of(live_revision()), policy_of(revision)):
        return ""
    return _(
        "A full run sends real logins and secrets where this unreleased change says, so only an approver who is not "
        "among its authors can start one. A quick run sends nothing."
    )


def is_made_of(policy: Policy, released: Sequence[Policy]) -> bool:
    """Whether each part needs no review beside one of these, and no secret goes where none of them sends it."""
    parts = [{(concern.section, concern.key) for concern in concerns(other, policy)} for other in released]
    places = [set(new_destinations(other, policy)) for other in released]
    return bool(released) and not set.intersection(*parts) and not set.intersection(*places)


def _unreleased_authors(revision: Revision) -> set[str]:
    """Of the saves since the draft last equalled something that has been released."""
    earlier = Revision.objects.filter(number__lte=revision.number)
    level = earlier.filter(content_hash__in=Release.objects.values("revision__content_hash")).first()
    saves = earlier.filter(number__gt=level.number if level else 0)
    return set(saves.order_by().values_list("actor", flat=True).distinct())
