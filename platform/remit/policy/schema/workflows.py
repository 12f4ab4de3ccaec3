"""Workflows: declared compositions of controllers."""

from collections.abc import Iterator

from pydantic import JsonValue

from remit.policy.schema.base import Key, Spec, Text
from remit.policy.schema.controllers import Offer


class WorkflowStep(Spec):
    call: Key | None = None
    system: Key | None = None
    arguments: dict[Text, JsonValue] = {}


class Workflow(Offer):
    steps: list[WorkflowStep]

    def calls(self) -> Iterator[WorkflowStep]:
        """Every step, at any depth, that calls a controller."""
        return (step for step in self.steps if step.call)
