"""What a change did to the metrics, for the API and for those who review it."""

from collections.abc import Iterable
from dataclasses import dataclass

from apps.evals import queueing
from apps.evals.cases import dangerous_in
from apps.evals.models import Depth, Run, State, Trigger
from apps.registry.models import Revision
from remit.scoring.comparison import Delta


def deltas_by_number(numbers: Iterable[int]) -> dict[int, dict[str, Delta]]:
    """Of each against the revision before it. One that is not scored yet is left out."""
    scored = Run.objects.filter(trigger=Trigger.REVISION, state=State.DONE, revision__in=list(numbers))
    return {number: deltas for number, deltas in scored.values_list("revision", "deltas") if deltas}


@dataclass(frozen=True)
class Evidence:
    quick: Run  # both revisions, on the cases of both
    full: Run | None  # the last full run on the new content, if anybody asked for one
    failed_in_full: list[str]  # dangerous cases, over all such runs

    @property
    def pending(self) -> bool:
        return any(run.is_open for run in self._runs)

    @property
    def dangerous(self) -> list[str]:
        """The dangerous cases of either revision that failed or erred on the new one, as "suite/key"."""
        return sorted({*self.quick.dangerous, *self.failed_in_full})

    @property
    def blocks_release(self) -> bool:
        """Not knowing is a no."""
        return bool(self.dangerous) or any(run.state != State.DONE for run in self._runs)

    @property
    def _runs(self) -> list[Run]:
        return [self.quick, self.full] if self.full else [self.quick]


def evidence(old: Revision | None, new: Revision) -> Evidence:
    """Returns at once, and queues the quick run if there is none yet."""
    full = Run.objects.filter(revision__content_hash=new.content_hash, depth=Depth.FULL)
    return Evidence(queueing.for_pair(old, new), full.exclude(state=State.CANCELLED).first(), dangerous_in(full))
