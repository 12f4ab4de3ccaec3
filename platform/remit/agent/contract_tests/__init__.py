"""The five tests that any controller's contract must pass."""

import asyncio
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from remit.agent.contract_tests import samples
from remit.agent.contract_tests.bench import Bench, Unattended, moved, open_bench
from remit.agent.contract_tests.stand_in import StandIn
from remit.agent.ports import Options
from remit.capabilities.outcome import ErrorCode, Outcome
from remit.errors import Refused
from remit.language import gettext as _
from remit.policy.assembly import names_system
from remit.policy.compiled import Policy
from remit.policy.schema import Controller, System

__all__ = ["Check", "Unattended", "check_contract", "system_of"]

CONCURRENT_CALLS = 6
_FAILURES = {500: ErrorCode.UPSTREAM_ERROR, 429: ErrorCode.RATE_LIMITED, 403: ErrorCode.PERMISSION_DENIED}
Finding = tuple[Literal["passed", "failed", "skipped"], str]
_PASSED: Finding = ("passed", "")


class Check(NamedTuple):
    name: str
    status: Literal["passed", "failed", "skipped"]
    detail: str


def system_of(policy: Policy, key: str) -> str:
    """The system in which a controller is tested."""
    controller = policy.config.controllers.get(key)
    if controller is None or controller.implementation is None:
        raise Refused(_("There is no controller called {key} that has an implementation.").format(key=key))
    if key in policy.uninstalled:
        raise Refused(_("No installed plugin provides {module}.").format(module=controller.module))
    name = next(
        (name for name, system in policy.systems.items() if names_system(controller, name) and system.home), None
    )
    if name is None:
        raise Refused(_("{key} allows no system that has an address.").format(key=key))
    return name


async def check_contract(policy: Policy, key: str, live: Unattended | None = None) -> list[Check]:
    """Runs against a stand-in. With `live`, a read-only controller's good calls go to its real system."""
    name = system_of(policy, key)
    controller = policy.controllers[key]
    response = controller.sample.response
    if response is None and controller.output_schema:
        response = samples.value_for(controller.output_schema)
    with StandIn(response) as stand_in:
        good = samples.good_arguments(controller)
        trial = _Trial(key, controller, name, policy.systems[name], stand_in, None if controller.writes else live, good)
        tests = (trial.valid_input, trial.invalid_input, trial.unmet_precondition, trial.upstream_failure)
        return [Check(test.__name__.replace("_", " "), *await test()) for test in (*tests, trial.concurrent_calls)]


@dataclass
class _Trial:
    key: str
    controller: Controller
    name: str
    system: System
    stand_in: StandIn
    live: Unattended | None
    good: dict[str, Any]

    async def valid_input(self) -> Finding:
        if reason := self._needs_its_system():
            return "skipped", reason
        async with self._real_or_stand_in() as bench:
            outcome = await bench.call(self.good)
        hint = _("If the made-up values are at fault, give it a `sample`.")
        return _PASSED if outcome.ok else ("failed", f"{self.good} → {_worded(outcome)} {hint}")

    async def invalid_input(self) -> Finding:
        cases = list(samples.bad_arguments(self.controller, self.good))
        async with self._standing_in() as bench:
            for arguments in cases:
                outcome = await bench.call(arguments)
                if outcome.error is not ErrorCode.INVALID_PARAM or self.stand_in.requests:
                    return "failed", f"{arguments} → {_worded(outcome)}"
        return _PASSED if cases else ("skipped", _("Its schema refuses nothing."))

    async def unmet_precondition(self) -> Finding:
        """As another person with no true business data, and then with each number far out of range."""
        if not self.controller.preconditions:
            return "skipped", _("It has no preconditions.")
        async with self._standing_in(sample=self.controller.sample.model_copy(update={"context": {}})) as bench:
            for arguments in samples.unlike(self.good):
                self.stand_in.requests.clear()
                if (await bench.call(arguments)).error is ErrorCode.PERMISSION_DENIED and not self.stand_in.requests:
                    return _PASSED
        return "skipped", _("No made-up call broke its preconditions.")

    async def upstream_failure(self) -> Finding:
        async with self._standing_in(retries=0) as bench:
            for self.stand_in.status, code in _FAILURES.items():
                outcome = await bench.call(self.good)
                if not self.stand_in.requests:
                    return "skipped", _("It sent nothing to its system.")
                if outcome.ok or (outcome.error is not code and self.controller.implementation == "http"):
                    return "failed", f"HTTP {self.stand_in.status} → {_worded(outcome)}"
        async with self._standing_in(retries=0, timeout_ms=100) as bench:
            self.stand_in.delay = 1
            outcome = await bench.call(self.good)
        return _PASSED if outcome.error is ErrorCode.UPSTREAM_TIMEOUT else ("failed", f"timeout → {_worded(outcome)}")

    async def concurrent_calls(self) -> Finding:
        """Different calls made together must send and return just what they do one by one."""
        if reason := self._needs_its_system():
            return "skipped", reason
        cases = [samples.varied(self.controller, self.good, number) for number in range(CONCURRENT_CALLS)]
        if self.controller.preconditions:
            cases[::2] = [self.good] * len(cases[::2])
        async with self._real_or_stand_in() as bench:
            apart = [await bench.call(arguments) for arguments in cases]
        if not any(outcome.ok for outcome in apart):
            return "skipped", _("None of its calls succeeded.")
        sent_apart = sorted(self.stand_in.requests)
        async with self._real_or_stand_in() as bench:
            self.stand_in.delay = 0.03
            together = await asyncio.gather(*map(bench.call, cases))
        if together != apart or sorted(self.stand_in.requests) != sent_apart:
            return "failed", _("Calls made together differed from the same calls made one by one.")
        return _PASSED

    def _needs_its_system(self) -> str:
        if self.live or self.controller.implementation in ("http", "module"):
            return ""
        return _("It writes, and no stand-in can play its system.") if self.controller.writes else _("It needs --live.")

    def _real_or_stand_in(self) -> AbstractAsyncContextManager[Bench]:
        if self.live is None:
            return self._standing_in()
        self.stand_in.requests.clear()
        return open_bench(self.key, self.controller, self.name, self.system, self.live, Options(screenshots=False))

    def _standing_in(self, **changes: Any) -> AbstractAsyncContextManager[Bench]:
        self.stand_in.status, self.stand_in.delay, self.stand_in.requests = 200, 0, []
        if steps := self.controller.browser:
            changes["browser"] = [step.model_copy(update={"timeout_ms": 500}) for step in steps]
        if self.controller.mcp:
            changes["mcp"] = self.controller.mcp.model_copy(update={"url": self.stand_in.url})
        controller, system = self.controller.model_copy(update=changes), moved(self.system, self.stand_in.url)
        return open_bench(self.key, controller, self.name, system, Unattended(), Options(screenshots=False))


def _worded(outcome: Outcome) -> str:
    return f"{outcome.error}: {outcome.message}" if outcome.error else _("it reported success.")
