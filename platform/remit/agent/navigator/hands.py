"""Takes each action of a model's reply through the gate, and says what came of it."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import urljoin

from jsonschema import Draft202012Validator

from remit.agent.deciding import Turn
from remit.agent.navigator.actions import ACTIONS, arguments_for, key_for
from remit.agent.navigator.offering import Offering
from remit.agent.navigator.page import Page
from remit.agent.navigator.replies import Call
from remit.agent.navigator.results import Result, clip, compact, failure, reading
from remit.agent.ports import Answer, Step
from remit.capabilities.outcome import ErrorCode, Failure

_VALIDATORS = {name: Draft202012Validator(action.parameters) for name, action in ACTIONS.items()}
_READINGS = ("extract", "search_page", "find_elements", "dropdown_options")


@dataclass
class Hands:
    turn: Turn
    offering: Offering
    page: Page | None  # None where the assembly may not use it
    answer: Answer | None = None
    table: list[dict[str, Any]] | None = None

    async def carry_out(self, calls: list[Call]) -> list[Result]:
        """In order, until one fails or the page is no longer the one that the model saw."""
        results: list[Result] = []
        seen, failed = await self._place(), False
        for number, call in enumerate(calls):
            stale = number > 0 and (failed or await self._place() != seen)
            if self._is_held(call) and (stale or (number > 0 and call.name == "done")):
                results.append(Result(f"Skipped {call.name}: look at the results first."))
            else:
                result = await self._do(call)
                failed |= result.failed  # a refused request is not enough: it may be a page's tracker
                results += [result, *await self._news()]
        return results

    async def _place(self) -> object:
        return self.offering.assembly.system, self.page and await self.page.place()

    def _is_held(self, call: Call) -> bool:
        """Any other goes to the gate even when it would be skipped, so that every attempt is counted."""
        assembly, key = self.offering.assembly, key_for(call.name)
        return call.name in ACTIONS or key in assembly.controllers or key in assembly.workflows

    async def _news(self) -> list[Result]:
        refusals = [failure(line) for line in dict.fromkeys(await self.turn.refusals())][:5]
        events = [clip(self.turn.redact(event), 500) for event in self.page.events()] if self.page else []
        return refusals + [Result(event, observed=event) for event in events]

    async def _do(self, call: Call) -> Result:
        if call.name not in ACTIONS:
            return await self._call_controller(key_for(call.name), call.arguments)
        name, arguments = call.name, arguments_for(call.name, call.arguments)
        if error := next(_VALIDATORS[name].iter_errors(arguments), None):
            return failure(f"{name} was not run: {'.'.join(map(str, error.path))} {error.message[:200]}")
        if ACTIONS[name].group:
            return await self._operate(name, arguments)
        return await self._do_own(name, arguments)

    async def _call_controller(self, key: str, arguments: dict[str, Any]) -> Result:
        assembly = self.offering.assembly
        if key in assembly.controllers and assembly.controllers[key].implementation is None:
            return failure(f"{key} is a permission, not an action. Do it by hand, in the page.")
        outcome = await self.turn.call(key, arguments, decided_on=assembly)
        asked = clip(self.turn.redact(compact(arguments)), 500)
        if not outcome.ok:
            return failure(f"{key} {asked} failed. {outcome.error}: {clip(outcome.message, 1000)}")
        data = outcome.data
        self.table = data if isinstance(data, list) and data and all(isinstance(row, dict) for row in data) else None
        values = clip(self.turn.redact(compact(list(arguments.values()))), 500)  # their names are part of the schema
        content = data if isinstance(data, str) else compact(data)
        return reading(f"{key} {asked} succeeded", content, f"In {assembly.system}, a call with {values} succeeded")

    async def _do_own(self, name: str, arguments: dict[str, Any]) -> Result:
        match name:
            case "find_tools":
                self.offering.wanted |= self.offering.groups
                new = await self.offering.find_tools(arguments["query"])
                return Result(f"Now also offered: {', '.join(new)}" if new else "No other controller suits that.")
            case "search_knowledge":
                numbers = await self.offering.search(arguments["query"])
                labels = " ".join(f"[S{number}]" for number in numbers) or "nothing"
                return Result(f"The search for {compact(arguments['query'])} found {labels}.")
            case "switch_system":
                return await self._switch_system(arguments["system"])
            case "ask_person":
                said = await self.turn.ask(arguments["question"]) or "(no answer)"
                return Result(
                    f"You asked: {arguments['question']}\nThe person said: {said}", "", f"The person said: {said}"
                )
        text, passages = self.offering.cite(arguments["text"])
        self.answer = Answer(text, arguments.get("success", True), self.table, passages)
        return Result("")

    async def _switch_system(self, key: str) -> Result:
        if key not in self.offering.other_systems():
            return failure(f"{compact(key)} is not another system that this person may use.")
        try:
            await self.turn.open(self.turn.policy.systems[key].start_url)
        except Failure as error:
            return failure(error.message)
        return Result(f"Opened {key}.", observed=f"Opened {key}.")

    async def _operate(self, name: str, arguments: dict[str, Any]) -> Result:
        page, assembly = self.page, self.offering.assembly
        url = await page.browser.url() if page else ""
        if name == "navigate" and arguments["url"].startswith(("/", "?", "#", ".")):
            with suppress(ValueError):
                arguments = arguments | {"url": urljoin(url, arguments["url"])}
        step = Step("browser", assembly.system, url, name, input=arguments, verdict="allow")
        groups = {str(ACTIONS[name].group), *(["tabs"] if arguments.get("new_tab") else [])}
        objection = await self.turn.may_operate(name, arguments, groups=groups, decided_on=assembly)
        if objection or page is None:
            step = replace(step, verdict="deny", error=ErrorCode.PERMISSION_DENIED, message=objection or "")
        else:
            step = await _perform(page, step)
        await self.turn.record(step)
        return _result_of(step, self.turn.redact)


async def _perform(page: Page, step: Step) -> Step:
    started, arguments = time.perf_counter(), step.input
    try:
        if "index" in arguments and not (step.action == "scroll" and arguments["index"] == 0):
            step = replace(step, input=arguments | {"element": await page.describe(arguments["index"])})
        step = replace(step, output=await page.perform(step.action, arguments))
    except Failure as error:
        step = replace(step, error=error.code, message=error.message)
    return replace(step, milliseconds=(time.perf_counter() - started) * 1000)


def _result_of(step: Step, redact: Callable[[str], str]) -> Result:
    element = step.input.get("element", {})
    values = {name: value for name, value in step.input.items() if name not in ("index", "element")}
    target = compact(element["label"] or element["selector"]) if element else ""
    did = " ".join(filter(None, [step.action, target, clip(redact(compact(values)), 500) if values else ""]))
    said = redact(step.output or "")
    if step.error:
        return failure(f"{did} failed: {clip(step.message, 500)}")
    if step.action in _READINGS:
        return reading(did, said, did)
    line = f"{did}: {clip(said, 1000) or 'done'}"
    return Result(line, observed=line)
