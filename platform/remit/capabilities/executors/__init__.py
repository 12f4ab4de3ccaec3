"""One interface over the four implementations, with the contract's timeout, retries and error codes."""

import asyncio
import sys
import time
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from importlib import import_module
from typing import Any

from remit.capabilities.context import Context
from remit.capabilities.contract import conclude
from remit.capabilities.executors import http, mcp, python
from remit.capabilities.executors.call import Call
from remit.capabilities.outcome import ErrorCode, Failure, Outcome
from remit.capabilities.plugins import installed
from remit.capabilities.ports import Environment
from remit.language import gettext as _
from remit.policy.schema import Controller

__all__ = ["Call", "execute"]

FIRST_PAUSE, LONGEST_PAUSE = 0.1, 5.0
_PASSING = (ErrorCode.UPSTREAM_TIMEOUT, ErrorCode.UPSTREAM_ERROR, ErrorCode.RATE_LIMITED)


async def _run_steps(call: Call) -> Any:
    return await call.env.run_steps(call.controller.browser or [], call.values)


_IMPLEMENTATIONS: dict[str, Callable[[Call], Awaitable[Any]]] = {
    "http": http.run,
    "browser": _run_steps,
    "module": python.run,
    "mcp": mcp.run,
}


async def execute(
    key: str, controller: Controller, arguments: Mapping[str, Any], context: Context, env: Environment
) -> Outcome:
    """Runs a call that has passed the gate and `check_input`. On success, `context.changes` is to be kept."""
    if controller.implementation is None:
        message = _("{key} is a permission to do this by hand in the page. It cannot be called.")
        return Outcome(error=ErrorCode.INVALID_PARAM, message=message.format(key=key))
    call = Call(key, controller, arguments, context, env)
    await _load_code(controller)
    retries = controller.retries if controller.idempotent or not controller.writes else 0
    outcome = await _attempt(call)
    for retry in range(retries):
        if outcome.error not in _PASSING:
            break
        await asyncio.sleep(min(FIRST_PAUSE * 2**retry, LONGEST_PAUSE))
        outcome = await _attempt(call)
    return outcome


async def _load_code(controller: Controller) -> None:
    """Before the clock starts, as a first import can take seconds. One that fails does so again in the call."""
    module = "mcp.client" if controller.mcp else controller.module
    if module and module not in sys.modules and (controller.mcp or installed(module)):
        with suppress(Exception):
            await asyncio.to_thread(import_module, module)


async def _attempt(call: Call) -> Outcome:
    call.context.changes.clear()
    try:
        return Outcome(conclude(call.controller, call.arguments, call.context, await _in_time(call)))
    except Failure as failure:
        message = failure.message
        if call.controller.writes and failure.code in (ErrorCode.UPSTREAM_TIMEOUT, ErrorCode.UPSTREAM_ERROR):
            message += " " + _("The change may have been made: check before trying again.")
        return Outcome(error=failure.code, message=message)


async def _in_time(call: Call) -> Any:
    """The clock stands still while a person is being asked."""
    assert call.controller.implementation is not None
    deadline = time.monotonic() - call.env.seconds_waited + call.controller.timeout_ms / 1000
    task = asyncio.ensure_future(_IMPLEMENTATIONS[call.controller.implementation](call))
    try:
        while (left := deadline + call.env.seconds_waited - time.monotonic()) > 0:
            if (await asyncio.wait([task], timeout=max(left, 0.02)))[0]:
                return task.result()
    finally:
        task.cancel()
        await asyncio.gather(task, return_exceptions=True)
    message = _("{key} did not answer within {milliseconds} ms.")
    raise Failure(ErrorCode.UPSTREAM_TIMEOUT, message.format(key=call.key, milliseconds=call.controller.timeout_ms))
