"""The one way that a controller or workflow runs: gate, contract, approval, intent, execution, trace."""

import time
from dataclasses import replace
from typing import Any

from remit.agent.desk import Desk
from remit.agent.environment import CallEnvironment
from remit.agent.ports import Denial, Step
from remit.agent.surface import Surface
from remit.capabilities.contract import check_input
from remit.capabilities.executors import execute
from remit.capabilities.outcome import ErrorCode, Outcome
from remit.capabilities.workflows import run_workflow
from remit.language import Reason
from remit.policy.assembly import Assembly
from remit.policy.gate import check_call
from remit.policy.schema import digest
from remit.policy.verdict import Verdict


class Calls:
    def __init__(self, desk: Desk, surface: Surface) -> None:
        self._desk, self._surface = desk, surface

    async def admit(self, key: str, decided_on: Assembly) -> tuple[Assembly, Verdict]:
        """The gate, on the page as it is now."""
        await self._desk.checkpoint()
        assembly = await self._surface.look()
        verdict = self._desk.restrict(check_call(assembly, key))
        if not verdict.denied and assembly.system != decided_on.system:
            verdict = verdict._replace(decision="deny", reason=Reason("The page has moved to another system."))
        return assembly, verdict

    async def refuse(self, verdict: Verdict, action: str) -> Outcome:
        await self._desk.deny(Denial("call", action, str(verdict.reason), verdict.system, verdict.controller))
        return Outcome(error=ErrorCode.PERMISSION_DENIED, message=str(verdict.reason))

    async def call(self, key: str, arguments: dict[str, Any], decided_on: Assembly, *, confirm: bool) -> Outcome:
        assembly, verdict = await self.admit(key, decided_on)
        return await self._traced(assembly, verdict, key, arguments, confirm)

    async def _traced(
        self, assembly: Assembly, verdict: Verdict, key: str, arguments: dict[str, Any], confirm: bool
    ) -> Outcome:
        desk = self._desk
        if confirm and verdict.allowed and verdict.writes:
            verdict = verdict._replace(decision="ask", reason=Reason("This will change data. Check the values."))
        spec = assembly.controllers.get(key) or assembly.workflows.get(key)
        step = Step("call", assembly.system, self._surface.url, key, spec.version if spec else "", input=arguments)
        step = replace(step, verdict=verdict.decision, writes=verdict.writes)
        began = time.monotonic() - desk.budget.seconds_waited
        if verdict.denied:
            outcome = await self.refuse(verdict, key)
        elif key in assembly.workflows:
            outcome = await self._run_workflow(assembly, key, arguments, confirm)
        else:
            outcome = await self._run_controller(assembly, verdict, step)
        outcome = replace(outcome, data=desk.redactor.data(outcome.data), message=desk.redactor.text(outcome.message))
        took = (time.monotonic() - desk.budget.seconds_waited - began) * 1000
        step = replace(step, output=outcome.data, error=outcome.error or "", message=outcome.message, milliseconds=took)
        await desk.record(replace(step, screenshot=await self._surface.picture()))
        return outcome

    async def _run_controller(self, assembly: Assembly, verdict: Verdict, step: Step) -> Outcome:
        assert assembly.system is not None
        desk, key, arguments = self._desk, step.action, step.input
        controller = assembly.controllers[key]
        context = desk.memory.context | {"user_id": desk.person.name, "roles": sorted(desk.person.roles)}
        if problem := check_input(controller, arguments, context):
            return problem
        write = digest([assembly.system, key, arguments]) if controller.writes else None
        verdict = await desk.approve(verdict, key, arguments, write)
        if verdict.denied:
            return await self.refuse(verdict, key)
        if controller.writes:
            await desk.record(replace(step, kind="intent"))
        environment = CallEnvironment(desk, self._surface, assembly, assembly.system, key)
        return await execute(key, controller, arguments, context, environment)

    async def _run_workflow(self, assembly: Assembly, key: str, arguments: dict[str, Any], confirm: bool) -> Outcome:
        desk = self._desk

        async def invoke(controller: str, system: str | None, values: dict[str, Any]) -> Outcome:
            assert assembly.system is not None
            desk.budget.spend_step()
            await desk.checkpoint()
            there = desk.policy.system_for_step(controller, system, assembly.system)
            home = desk.policy.at_home(there, desk.person.roles)
            return await self._traced(home, desk.restrict(check_call(home, controller)), controller, values, confirm)

        return await run_workflow(assembly.workflows[key], arguments, invoke)
