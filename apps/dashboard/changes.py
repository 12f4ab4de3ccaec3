"""The latest changes, each with who, why, what, and its deltas."""

from typing import NamedTuple

from django.utils.translation import gettext as _

from apps.evals.models import Run, Trigger
from apps.evals.pages.runs import CHANGES
from apps.knowledge.models import KnowledgeVersion
from apps.registry import diffs, serving
from apps.registry.models import Release, Revision

LATEST, EARLIER = 6, 3
_SENTENCES = 2


class Entry(NamedTuple):
    run: Run
    sentences: list[str]
    standing: str


def latest(live: Revision | None) -> dict[str, list[Entry]]:
    """Harmless changes soon push one that mattered off the list, so the last few of those follow it."""
    changes = Run.objects.filter(CHANGES).select_related("revision", "baseline").defer("systems", "leaks")
    newest = list(changes[:LATEST])
    clear = changes.filter(verdict__in=("worse", "better")).exclude(pk__in=[run.pk for run in newest])
    groups = {"latest": newest, "earlier": list(clear[:EARLIER])}
    numbers = [run.knowledge for runs in groups.values() for run in runs if run.trigger == Trigger.KNOWLEDGE]
    versions = KnowledgeVersion.objects.in_bulk(numbers, field_name="number")
    last = serving.latest_release()
    return {name: [_entry(run, live, last, versions) for run in runs] for name, runs in groups.items()}


def _entry(run: Run, live: Revision | None, last: Release | None, versions: dict[int, KnowledgeVersion]) -> Entry:
    if run.trigger == Trigger.KNOWLEDGE or run.revision is None:
        version = versions.get(run.knowledge or 0)
        return Entry(run, [version.summary] if version else [], "")
    return Entry(run, _sentences(run.baseline, run.revision), _standing(run.revision, live, last))


def _standing(revision: Revision, live: Revision | None, last: Release | None) -> str:
    if revision == live:
        return _("Live")
    if last is None or revision.number > last.revision.number:
        return _("Not released")
    return _("Gradual release") if live is None or revision.number > live.number else ""


def _sentences(old: Revision | None, new: Revision) -> list[str]:
    if " +" in new.summary:  # an import of thousands of parts is not worded here
        return [new.summary]
    said = [f"{change.key}: {sentence}" for change in diffs.between(old, new) for sentence in change.sentences]
    return [*said[: _SENTENCES - 1], said[_SENTENCES - 1] + " …"] if said[_SENTENCES:] else said
