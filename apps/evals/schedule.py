"""The weekly run. Each slot gets exactly one row, however often the scheduler restarts."""

from datetime import datetime, timedelta

from django.db import transaction

from apps.audit.actor import REMIT
from apps.evals import queueing
from apps.evals.models import Run, Setup, State, Trigger
from apps.registry.serving import live_revision, policy_of
from remit.scoring.weekly import slots_between

GRACE = timedelta(days=1)  # a slot that Remit was down for is still run this long after it


@transaction.atomic
def catch_up(now: datetime) -> None:
    setup = Setup.locked()
    slots = slots_between(setup.scheduled_until, now, weekday=setup.weekday, at=setup.at, zone=setup.zone)
    if not slots:
        return
    Setup.objects.update(scheduled_until=now)
    live = live_revision()
    if not setup.weekly or not any(suite.cases for suite in policy_of(live).config.suites.values()):
        return
    for slot in slots:
        run = Run(trigger=Trigger.WEEKLY, depth=setup.depth, actor=REMIT.name, happened_at=slot, revision=live)
        if now - slot > GRACE:
            run.state, run.revision = State.MISSED, None
            run.save()
        else:
            run.repeats, run.flat = setup.repeats, True
            queueing.start(run)


def next_slot(setup: Setup, now: datetime) -> datetime | None:
    coming = slots_between(now, now + timedelta(days=8), weekday=setup.weekday, at=setup.at, zone=setup.zone)
    return coming[0] if setup.weekly else None
