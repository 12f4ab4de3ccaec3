"""Compares a gradual release with the live revision, and rolls it back if it is clearly worse."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

from django.conf import settings
from django.db import transaction
from django.db.models import Count
from django.utils.translation import gettext as _

from apps.audit.actor import REMIT
from apps.audit.log import lock
from apps.changes.actions.undoing import roll_back
from apps.changes.request import gradual_release, live_release
from apps.evals.live_rates import Rate, controller_failures, effective_answers
from apps.registry.models import Release
from apps.runs.models import BUSY, Session, Step
from remit.scoring.statistics import rate_interval


class Side(NamedTuple):
    revision: int
    answers: Rate
    failures: Rate


@dataclass(frozen=True)
class Comparison:
    release: Release
    since: datetime
    old: Side
    new: Side

    @property
    def sides(self) -> tuple[Side, Side]:
        return self.old, self.new

    @property
    def needed(self) -> int:
        return int(settings.REMIT_ROLLBACK_SESSIONS)

    @property
    def has_enough(self) -> bool:
        return min(self.old.answers.whole, self.new.answers.whole) >= self.needed

    @property
    def worsening(self) -> str:
        old, new = self.old, self.new
        if self.has_enough and _clearly_above(old.answers, new.answers):
            return _("Effective answers fell from {old} to {new}.").format(**_both(old.answers, new.answers))
        if self.has_enough and _clearly_above(new.failures, old.failures):
            return _("Controller failures rose from {old} to {new}.").format(**_both(old.failures, new.failures))
        return ""

    def as_data(self) -> dict[str, Any]:
        old, new = (
            {"revision": revision, "effective_answers": answers._asdict(), "controller_failures": failures._asdict()}
            for revision, answers, failures in self.sides
        )
        return {"share": self.release.share, "since": self.since, "old": old, "new": new}


def compare() -> Comparison | None:
    """Both sides over the same period, so that an outage of a business system counts against neither."""
    running, base = gradual_release(), live_release()
    if running is None or base is None:
        return None
    since = Release.objects.filter(pk__gt=base.pk, revision=running.revision).earliest("pk").created_at
    return Comparison(running, since, _side(base.revision_id, since), _side(running.revision_id, since))


def watch() -> None:
    comparison = compare()
    if comparison is None or not comparison.worsening:
        return
    with transaction.atomic():
        lock()
        if gradual_release() == comparison.release:
            reason = _("Rolled back automatically. {why}").format(why=comparison.worsening)
            roll_back(actor=REMIT, reason=reason, rates=comparison.as_data())


def sessions_holding() -> dict[int, int]:
    """For each revision, how many sessions are still running on it."""
    return dict(Session.objects.filter(status__in=BUSY).order_by().values_list("revision").annotate(Count("pk")))


def _side(revision: int, since: datetime) -> Side:
    answers = effective_answers(Session.objects.filter(revision=revision, ended_at__gte=since))
    rates = controller_failures(Step.objects.filter(revision=revision, created_at__gte=since)).values()
    return Side(revision, answers, Rate(sum(rate.part for rate in rates), sum(rate.whole for rate in rates)))


def _clearly_above(high: Rate, low: Rate) -> bool:
    """The 95% intervals must not even touch. That is stricter than one test, because this one is made many times."""
    return bool(high.whole and low.whole) and rate_interval(*high)[0] > rate_interval(*low)[1]


def _both(old: Rate, new: Rate) -> dict[str, str]:
    return {side: f"{rate.value:.0%} ({rate.part}/{rate.whole})" for side, rate in (("old", old), ("new", new))}
