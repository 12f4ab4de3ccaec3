"""Makes the rows of runs. Whatever a lost signal or message left out, `catch_up` makes later."""

from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import CharField, Exists, OuterRef, Value
from django.db.models.functions import Cast, Concat

from apps.audit.actor import REMIT
from apps.evals import jobs
from apps.evals.cases import entries_of
from apps.evals.models import Depth, Run, State, StoredResult, Trial, Trigger
from apps.evals.shelves import latest_knowledge
from apps.knowledge.models import KnowledgeVersion
from apps.registry.models import Revision
from apps.registry.serving import draft_revision, live_revision, policy_of
from remit.scoring.results import Result

_AT_ONCE = 200


def for_revision(revision: Revision) -> Run:
    """The revision against the one before it, both on the documents of its time."""
    return _once(
        f"revision:{revision.number}",
        trigger=Trigger.REVISION,
        revision=revision,
        baseline_id=revision.parent_id,
        knowledge=latest_knowledge(revision.created_at),
        **_told_by(revision),
    )


def for_knowledge(version: KnowledgeVersion) -> Run:
    """The live revision, with and without this batch of documents."""
    revision = live_revision() or draft_revision()
    return _once(
        f"knowledge:{version.number}",
        trigger=Trigger.KNOWLEDGE,
        revision=revision,
        baseline=revision,
        knowledge=version.number,
        baseline_knowledge=version.number - 1,
        **_told_by(version),
    )


def for_pair(old: Revision | None, new: Revision) -> Run:
    """Any two revisions, on today's knowledge. A run that already says this is used again."""
    knowledge = latest_knowledge()
    alike = Run.objects.filter(depth=Depth.QUICK, suite="", revision=new, baseline=old, baseline_knowledge=None)
    alike = alike.filter(knowledge=knowledge, previous=None)
    if run := alike.filter(sound=True).first() or alike.exclude(name=None).first():
        return run
    name = f"pair:{old.number if old else 0}:{new.number}:{knowledge}"
    return _once(name, trigger=Trigger.RELEASE, revision=new, baseline=old, knowledge=knowledge, actor=REMIT.name)


def for_live() -> None:
    """Sees that the dashboard has figures for what is live now, after a release or a rollback."""
    live, knowledge = live_revision(), latest_knowledge()
    if live and not Run.objects.filter(revision=live, knowledge=knowledge).exclude(name=None).exists():
        for_pair(None, live)


def catch_up() -> None:
    """Newest first, because those are the ones that people are waiting for."""
    changes = Run.objects.filter(name=Concat(Value("revision:"), Cast(OuterRef("number"), CharField())))
    for revision in Revision.objects.exclude(Exists(changes))[:_AT_ONCE]:
        for_revision(revision)
    batches = Run.objects.filter(trigger=Trigger.KNOWLEDGE).values("knowledge")
    for version in KnowledgeVersion.objects.exclude(number__in=batches)[:_AT_ONCE]:
        for_knowledge(version)
    for_live()


@transaction.atomic
def start(run: Run) -> Run:
    """Saves a run that somebody or the schedule asked for. A full one gets a job for each try of each case."""
    run.knowledge = latest_knowledge()
    if run.depth == Depth.FULL or run.trigger == Trigger.WEEKLY:
        alike = Run.objects.filter(trigger=run.trigger, depth=run.depth, suite=run.suite, state=State.DONE)
        run.previous = alike.first()
    if run.depth == Depth.QUICK:
        run.repeats = 1  # it gives the same result every time
        run.save()
        jobs.wake("score")
        return run
    policy = policy_of(run.revision)
    run.state = State.FANNED_OUT
    run.decider = ", ".join(sorted({m.model for key in policy.systems if (m := policy.model_for(key))}))[:300]
    run.save()
    _add_trials(run)
    for _worker in range(settings.REMIT_EVAL_PARALLEL):
        jobs.wake("try_case")
    return run


def _add_trials(run: Run) -> None:
    entries = list(entries_of(run).values())
    blanks = StoredResult.keep(Result(suite=entry.suite, case=entry.case) for entry in entries)
    trials = [
        Trial(run=run, result=blank, retired=entry.retired)
        for entry, blank in zip(entries, blanks, strict=True)
        for _repeat in range(run.repeats)
    ]
    Trial.objects.bulk_create(trials, batch_size=100)


def _told_by(change: Revision | KnowledgeVersion) -> dict[str, Any]:
    return {"actor": change.actor, "reason": change.reason, "happened_at": change.created_at}


def _once(name: str, **fields: Any) -> Run:
    run, created = Run.objects.get_or_create(name=name, defaults=fields)
    if created:
        jobs.wake("score")
    return run
