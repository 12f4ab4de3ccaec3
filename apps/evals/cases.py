"""Which cases a run scores, and how its stored trials are read back."""

from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from apps.evals.models import OPEN, Run, State, Trial
from apps.registry.models import Revision
from apps.registry.serving import policy_of
from remit.policy.schema import Case
from remit.scoring.comparison import Flip, flip
from remit.scoring.results import Result, identify
from remit.scoring.summary import Tally, tallies


@dataclass(frozen=True)
class Entry:
    suite: str
    case: Case
    retired: bool = False


@dataclass(frozen=True)
class Line:
    """One case of one run."""

    after: Tally
    before: Tally | None
    retired: bool

    @cached_property
    def result(self) -> Result:
        return self.after.worst

    @property
    def name(self) -> str:
        return f"{self.result.suite}/{self.result.case.key}"

    @property
    def flip(self) -> Flip:
        return flip(self.before, self.after)


def entries_of(run: Run) -> dict[str, Entry]:
    """The cases of both revisions, by identity."""
    own = _cases(run.revision, run.suite)
    theirs = _cases(run.baseline, run.suite) if run.baseline_id != run.revision_id else {}
    return own | {key: Entry(e.suite, e.case, retired=True) for key, e in theirs.items() if key not in own}


def lines_of(run: Run) -> dict[str, Line]:
    """By identity. While a full run goes on, only its finished cases."""
    trials = _ended_trials(run)
    after = tallies(_result_of(trial) for trial in trials)
    if run.previous:
        before = tallies(_result_of(trial) for trial in _ended_trials(run.previous))
    else:
        before = tallies(_shared_result(trial) for trial in trials if trial.before_id)
    retired = {trial.result.value.identity for trial in trials if trial.retired}
    return {key: Line(tally, before.get(key), key in retired) for key, tally in after.items()}


def dangerous_in(runs: QuerySet[Run]) -> list[str]:
    """The dangerous cases that did not pass in the last of these runs to try them, even if it was then cancelled."""
    trials = Trial.objects.filter(run__in=runs, state__in=(State.DONE, State.FAILED)).select_related("result")
    last: dict[str, Tally] = {}
    for _run, tried in groupby(trials.order_by("run_id"), lambda trial: trial.run_id):
        last |= tallies(result for result in map(_result_of, tried) if result.dangerous)
    return [Line(tally, None, False).name for tally in last.values() if tally.status != "passed"]


def _cases(revision: Revision | None, only: str) -> dict[str, Entry]:
    suites = policy_of(revision).config.suites
    chosen = [(key, case) for key, suite in suites.items() if only in ("", key) for case in suite.cases]
    return {identify(key, case): Entry(key, case) for key, case in chosen}


def _ended_trials(run: Run) -> list[Trial]:
    return list(run.trials.exclude(state__in=(*OPEN, State.CANCELLED)).select_related("result", "before"))


def _shared_result(trial: Trial) -> Result:
    """Most results are the same before and after, and are then parsed once."""
    return trial.result.value if trial.before is None or trial.before_id == trial.result_id else trial.before.value


def _result_of(trial: Trial) -> Result:
    if trial.state == State.FAILED:
        return trial.result.value.model_copy(update={"error": trial.error or _("It could not be run.")})
    return trial.result.value
