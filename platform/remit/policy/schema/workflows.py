"""Workflows: declared compositions of controllers."""

from collections.abc import Iterable, Iterator
from typing import Any, Self

from pydantic import Field, JsonValue, field_validator, model_validator

from remit.language import gettext as _
from remit.policy.schema.base import Key, Spec, Text
from remit.policy.schema.controllers import Offer
from remit.policy.schema.expressions import ErrorName, Expression, Name, check_expression

FORMULA = "="  # an argument that starts with this is a CEL expression
_KINDS = {
    "call": "call",
    "sequence": "sequence",
    "parallel": "parallel",
    "first_of": "first_of",
    "condition": "if",
    "for_each": "for_each",
    "while_true": "while",
    "fail": "fail",
}
_BELONGS_TO = {
    "system": ("call",),
    "arguments": ("call",),
    "then": ("if",),
    "otherwise": ("if",),
    "do": ("for_each", "while"),
    "code": ("fail",),
}


class WorkflowStep(Spec):
    """Exactly one of: call, sequence, parallel, first_of, if, for_each, while, fail."""

    call: Key | None = None
    system: Key | None = None
    arguments: dict[Text, JsonValue] = {}

    sequence: list["WorkflowStep"] = []
    parallel: list["WorkflowStep"] = []
    first_of: list["WorkflowStep"] = []  # NOT_FOUND tries the next

    condition: Expression | None = Field(default=None, alias="if")
    then: list["WorkflowStep"] = []
    otherwise: list["WorkflowStep"] = Field(default=[], alias="else")

    for_each: Expression | None = None
    item: Name = Field(default="item", alias="as")
    while_true: Expression | None = Field(default=None, alias="while")
    do: list["WorkflowStep"] = []
    limit: int = Field(default=20, ge=1, le=1000)

    fail: Text = ""
    code: ErrorName | None = None  # left out: INVALID_PARAM

    save_as: Name | None = None
    on_error: dict[ErrorName, list["WorkflowStep"]] = {}  # what to do instead; an empty list carries on

    @property
    def kind(self) -> str:
        return self._kinds()[0]

    def walk(self) -> Iterator["WorkflowStep"]:
        yield self
        for steps in (self.sequence, self.parallel, self.first_of, self.then, self.otherwise, self.do):
            yield from _walk(steps)
        for steps in self.on_error.values():
            yield from _walk(steps)

    def _kinds(self) -> list[str]:
        return [kind for field, kind in _KINDS.items() if getattr(self, field)]

    @field_validator("arguments")
    @classmethod
    def _formulas_parse(cls, arguments: dict[str, Any]) -> dict[str, Any]:
        for value in arguments.values():
            if isinstance(value, str) and value.startswith(FORMULA):
                check_expression(value.removeprefix(FORMULA))
        return arguments

    @model_validator(mode="after")
    def _is_one_whole_kind(self) -> Self:
        if len(self._kinds()) != 1:
            raise ValueError(_("A step is exactly one of: {kinds}.").format(kinds=", ".join(_KINDS.values())))
        for field, kinds in _BELONGS_TO.items():
            if getattr(self, field) and self.kind not in kinds:
                name = type(self).model_fields[field].alias or field
                raise ValueError(_('"{field}" has no meaning in a {kind} step.').format(field=name, kind=self.kind))
        if self.kind in ("if", "for_each", "while") and not (self.then or self.otherwise or self.do):
            raise ValueError(_('This step has nothing to do: "if" needs "then", and a loop needs "do".'))
        if "PERMISSION_DENIED" in self.on_error:
            raise ValueError(_("PERMISSION_DENIED always stops a workflow, so it cannot have a branch."))
        return self


class Workflow(Offer):
    steps: list[WorkflowStep] = Field(min_length=1)
    result: Expression | None = None  # left out: what the last step gave

    def calls(self) -> Iterator[WorkflowStep]:
        """Every step, at any depth, that calls a controller."""
        return (step for step in _walk(self.steps) if step.call)


def _walk(steps: Iterable[WorkflowStep]) -> Iterator[WorkflowStep]:
    for step in steps:
        yield from step.walk()
