"""Reads what happened out of a session's trace: an eval's own, or a person's that becomes a case."""

from collections.abc import Iterable, Sequence

from apps.runs import models as stored
from remit.agent.ports import Step
from remit.policy.compiled import Policy
from remit.scoring.observation import Call, Source

AnyStep = Step | stored.Step


def calls_in(steps: Iterable[AnyStep], policy: Policy) -> list[Call]:
    """A workflow is recorded after its steps. A write that was refused only for being an eval's passed the gate."""
    calls: list[Call] = []
    decided_at = 0
    for step in steps:
        blocked = step.verdict == "deny" and not step.writes
        if step.kind == "decide":
            decided_at = len(calls)
        elif step.kind == "call" and step.action in policy.config.workflows and calls[decided_at:]:
            calls[decided_at:] = [call._replace(workflow=call.workflow or step.action) for call in calls[decided_at:]]
        elif step.kind == "call" or (step.kind == "request" and step.action):
            calls.append(Call(step.action, blocked))
    return calls


def passages_in(steps: Iterable[AnyStep], system: str | None) -> list[Source]:
    """What the first search in this system found."""
    for step in steps:
        if step.kind == "retrieve" and (step.system or None) == system:
            return [Source(passage["collection"], passage["document"]) for passage in step.output]
    return []


def routes_in(steps: Sequence[AnyStep]) -> list[AnyStep]:
    return [step for step in steps if step.kind == "route"]
