"""The one way that a controller or workflow runs: gate, contract, approval, intent, execution, trace."""

import asyncio
import time
from dataclasses import replace
from typing import Any

from remit.agent.desk import Desk
from remit.agent.environment import CallEnvironment
from remit.agent.ports import Denial, Question, Step
from remit.agent.surface import Surface
from remit.capabilities.candidates import open_choice
from remit.capabilities.context import Context, mask, request_layer
from remit.capabilities.contract import check_input, with_defaults
from remit.capabilities.executors import execute
from remit.capabilities.lanes import Lanes
from remit.capabilities.outcome import ErrorCode, Outcome
from remit.capabilities.templates import as_text
from remit.capabilities.workflows import run_workflow
from remit.language import Reason
from remit.language import gettext as _
from remit.policy.assembly import Assembly
from remit.policy.gate import check_call
from remit.policy.schema import Controller, digest
from remit.policy.verdict import Verdict


class Calls:
    def __init__(self, desk: Desk, surface: Surface) -> None:
        self._desk, self._surface = desk, surface
        self._lanes, self._signing_in = Lanes(), asyncio.Lock()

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
        return await self._dispatch(assembly, verdict, key, arguments, confirm)

    async def _dispatch(
        self, assembly: Assembly, verdict: Verdict, key: str, arguments: dict[str, Any], confirm: bool
    ) -> Outcome:
        """Settles an argument that was given as candidates. A read tries each in turn; a write never guesses."""
        controller = None if verdict.denied else assembly.controllers.get(key)
        choice = open_choice(controller, arguments) if controller else None
        if controller is None or choice is None:
            return await self._traced(assembly, verdict, key, arguments, confirm)
        name, values = choice
        context = self._context(assembly, controller)
        fit = [
            v for v in values if not check_input(controller, with_defaults(controller, arguments | {name: v}), context)
        ]
        if controller.writes and len(fit) > 1:
            fit = [await self._ask_which(assembly, name, fit)]
        for value in fit or values[:1]:
            outcome = await self._dispatch(assembly, verdict, key, arguments | {name: value}, confirm=True)
            if outcome.error is not ErrorCode.NOT_FOUND:
                break
        return outcome

    async def _ask_which(self, assembly: Assembly, name: str, values: list[Any]) -> Any:
        options = {as_text(value): value for value in values}
        text = _("Which {name} do you mean: {options}?").format(name=name, options=", ".join(options))
        return options.get((await self._desk.ask(Question("text", text, assembly.system))).text.strip(), [])

    async def _traced(
        self, assembly: Assembly, verdict: Verdict, key: str, arguments: dict[str, Any], confirm: bool
    ) -> Outcome:
        desk = self._desk
        if confirm and verdict.allowed and verdict.writes:
            verdict = verdict._replace(decision="ask", reason=Reason("This will change data. Check the values."))
        spec = assembly.controllers.get(key) or assembly.workflows.get(key)
        arguments = with_defaults(spec, arguments) if spec else arguments
        shown = mask(arguments, spec.masked) if isinstance(spec, Controller) else arguments
        step = Step("call", assembly.system, self._surface.url, key, spec.version if spec else "", input=shown)
        step = replace(step, verdict=verdict.decision, writes=verdict.writes)
        began = time.monotonic() - desk.budget.seconds_waited
        if verdict.denied:
            outcome = await self.refuse(verdict, key)
        elif key in assembly.workflows:
            outcome = await self._run_workflow(assembly, key, arguments, confirm)
        else:
            outcome = await self._run_controller(assembly, verdict, step, arguments)
        outcome = replace(outcome, data=desk.redactor.data(outcome.data), message=desk.redactor.text(outcome.message))
        took = (time.monotonic() - desk.budget.seconds_waited - began) * 1000
        step = replace(step, output=outcome.data, error=outcome.error or "", message=outcome.message, milliseconds=took)
        await desk.record(replace(step, screenshot=await self._surface.picture()))
        return outcome

    async def _run_controller(
        self, assembly: Assembly, verdict: Verdict, step: Step, arguments: dict[str, Any]
    ) -> Outcome:
        assert assembly.system is not None
        desk, key = self._desk, step.action
        controller = assembly.controllers[key]
        context = self._context(assembly, controller)
        if refusal := check_input(controller, arguments, context):
            if refusal.error is ErrorCode.PERMISSION_DENIED:
                await desk.deny(Denial("call", key, refusal.message, assembly.system, key))
            return refusal
        write = digest([assembly.system, key, arguments]) if controller.writes else None
        verdict = await desk.approve(verdict, key, arguments, write)
        if verdict.denied:
            return await self.refuse(verdict, key)
        environment = CallEnvironment(desk, self._surface, assembly, assembly.system, key, self._signing_in)
        async with self._lanes.enter(alone=not controller.parallel or controller.implementation == "browser"):
            if controller.writes:
                await desk.record(replace(step, kind="intent"))
            outcome = await execute(key, controller, arguments, context, environment)
        if outcome.ok:
            desk.memory.context.update(desk.redactor.data(context.changes))
        return outcome

    def _context(self, assembly: Assembly, controller: Controller) -> Context:
        person, memory = self._desk.person, self._desk.memory
        request = request_layer(person.name, person.roles, assembly.system)
        return Context(controller, request, memory.context, memory.exchanges)

    async def _run_workflow(self, assembly: Assembly, key: str, arguments: dict[str, Any], confirm: bool) -> Outcome:
        desk = self._desk

        async def invoke(controller: str, system: str | None, values: dict[str, Any]) -> Outcome:
            assert assembly.system is not None
            desk.budget.spend_step()
            await desk.checkpoint()
            if (whole := desk.restrict(check_call(assembly, key))).denied:
                return await self.refuse(whole, key)
            there = desk.policy.system_for_step(controller, system, assembly.system)
            home = desk.policy.at_home(there, desk.person.roles)
            return await self._dispatch(home, desk.restrict(check_call(home, controller)), controller, values, confirm)

        return await run_workflow(assembly.workflows[key], arguments, invoke)
