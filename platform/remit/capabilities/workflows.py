"""Runs a workflow. It only decides what comes next: every call goes through `invoke`, and so through the gate."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Any

from remit.capabilities import templates
from remit.capabilities.contract import check_arguments, with_defaults
from remit.capabilities.expressions import evaluate, holds
from remit.capabilities.outcome import ErrorCode, Failure, Outcome
from remit.language import gettext as _
from remit.policy.schema.workflows import FORMULA, Workflow, WorkflowStep

Invoke = Callable[[str, str | None, dict[str, Any]], Awaitable[Outcome]]
Scope = dict[str, Any]


async def run_workflow(workflow: Workflow, arguments: Mapping[str, Any], invoke: Invoke) -> Outcome:
    arguments = with_defaults(workflow, arguments)
    if refusal := check_arguments(workflow, arguments):
        return refusal
    scope = {**arguments, "args": arguments}
    try:
        last = await _Run(invoke).steps(workflow.steps, scope)
        return Outcome(evaluate(workflow.result, scope) if workflow.result else last)
    except Failure as failure:
        return Outcome(error=failure.code, message=failure.message)


class _Run:
    def __init__(self, invoke: Invoke) -> None:
        self._invoke = invoke
        self._denial: Failure | None = None

    async def steps(self, steps: Sequence[WorkflowStep], scope: Scope) -> Any:
        """What the last step to give anything gave."""
        last = None
        for step in steps:
            result = await self._step(step, scope)
            last = last if result is None else result
        return last

    async def _step(self, step: WorkflowStep, scope: Scope) -> Any:
        try:
            result = await getattr(self, f"_{step.kind}")(step, scope)
        except Failure as failure:
            instead = step.on_error.get(failure.code.value)
            if instead is None:
                raise
            scope["error"] = {"code": failure.code.value, "message": failure.message}
            result = await self.steps(instead, scope)
        if step.save_as:
            scope[step.save_as] = result
        return result

    async def _call(self, step: WorkflowStep, scope: Scope) -> Any:
        assert step.call is not None
        if self._denial:  # in a parallel branch
            raise self._denial
        values = {name: _argument(template, scope) for name, template in step.arguments.items()}
        given = {name: value for name, value in values.items() if value is not templates.ABSENT}
        outcome = await self._invoke(step.call, step.system, given)
        if outcome.error is None:
            return outcome.data
        failure = Failure(outcome.error, outcome.message)
        if outcome.error is ErrorCode.PERMISSION_DENIED:
            self._denial = failure
        raise failure

    async def _sequence(self, step: WorkflowStep, scope: Scope) -> Any:
        return await self.steps(step.sequence, scope)

    async def _parallel(self, step: WorkflowStep, scope: Scope) -> dict[str, Any]:
        """No branch sees another's results, and none is cancelled half way through a write."""
        before, scopes = dict(scope), [dict(scope) for _branch in step.parallel]
        results = await asyncio.gather(*map(self._step, step.parallel, scopes), return_exceptions=True)
        if errors := [result for result in results if isinstance(result, BaseException)]:
            raise next((error for error in errors if not isinstance(error, Failure)), self._denial or errors[0])
        for own in scopes:
            scope.update(
                {name: value for name, value in own.items() if name not in before or before[name] is not value}
            )
        named: dict[str, Any] = {}
        for number, (branch, result) in enumerate(zip(step.parallel, results, strict=True), start=1):
            name = branch.save_as or branch.call or branch.kind
            named[f"{name}_{number}" if name in named else name] = result
        return named

    async def _first_of(self, step: WorkflowStep, scope: Scope) -> Any:
        for candidate in step.first_of[:-1]:
            try:
                return await self._step(candidate, scope)
            except Failure as failure:
                if failure.code is not ErrorCode.NOT_FOUND:
                    raise
        return await self._step(step.first_of[-1], scope)

    async def _if(self, step: WorkflowStep, scope: Scope) -> Any:
        assert step.condition is not None
        return await self.steps(step.then if holds(step.condition, scope) else step.otherwise, scope)

    async def _for_each(self, step: WorkflowStep, scope: Scope) -> list[Any]:
        assert step.for_each is not None
        items = evaluate(step.for_each, scope)
        if not isinstance(items, list):
            raise Failure(ErrorCode.INVALID_PARAM, _('"{source}" is not a list.').format(source=step.for_each))
        if len(items) > step.limit:
            message = _("There are {count} items, and this loop's limit is {limit}. None was started.")
            raise Failure(ErrorCode.INVALID_PARAM, message.format(count=len(items), limit=step.limit))
        results = [await self.steps(step.do, {**scope, step.item: item}) for item in items]
        return [result for result in results if result is not None]

    async def _while(self, step: WorkflowStep, scope: Scope) -> Any:
        assert step.while_true is not None
        last, rounds = None, 0
        while holds(step.while_true, scope):
            if rounds == step.limit:
                message = _("The loop had not finished after {limit} rounds.")
                raise Failure(ErrorCode.UPSTREAM_TIMEOUT, message.format(limit=step.limit))
            last, rounds = await self.steps(step.do, scope), rounds + 1
        return last

    async def _fail(self, step: WorkflowStep, scope: Scope) -> None:
        raise Failure(ErrorCode(step.code or ErrorCode.INVALID_PARAM), templates.fill_text(step.fail, scope))


def _argument(template: Any, scope: Scope) -> Any:
    if isinstance(template, str) and template.startswith(FORMULA):
        return evaluate(template.removeprefix(FORMULA), scope)
    return templates.fill(template, scope)
