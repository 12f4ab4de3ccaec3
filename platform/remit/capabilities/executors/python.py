"""`module` + `function` controllers: typed Python from an installed plugin."""

import asyncio
import inspect
import logging
from collections.abc import Callable, Mapping
from typing import Any, get_type_hints

from pydantic import TypeAdapter, ValidationError
from pydantic_core import to_jsonable_python

from remit.capabilities import plugins
from remit.capabilities.executors import http
from remit.capabilities.executors.call import Call
from remit.capabilities.outcome import ErrorCode, Failure, Interruption
from remit.language import gettext as _
from remit.policy.schema.controllers import HttpCall

logger = logging.getLogger(__name__)


class Client:
    """Sends a plugin's requests to its system, through the guard and with the person's login."""

    def __init__(self, call: Call) -> None:
        self._env = call.env

    async def request(self, spec: Mapping[str, Any], /, **values: Any) -> Any:
        """`spec` is written like a controller's `http`, and `values` fill its placeholders."""
        return await http.send(HttpCall.model_validate(spec), values, self._env)

    async def secret(self, name: str) -> str:
        return await self._env.secret(name)


async def run(call: Call) -> Any:
    try:
        function = plugins.load(call.controller.module or "", call.controller.function or "")
        arguments = _bind(function, call)
        if inspect.iscoroutinefunction(function):
            return to_jsonable_python(await function(**arguments))
        return to_jsonable_python(await asyncio.to_thread(function, **arguments))
    except (Failure, Interruption):
        raise
    except Exception as error:
        # Only the kind and the place: an exception's text may hold a secret.
        place = inspect.trace()[-1]
        logger.error("%s raised %s at %s:%s", call.key, type(error).__name__, place.filename, place.lineno)
        code = ErrorCode.UPSTREAM_TIMEOUT if isinstance(error, TimeoutError) else ErrorCode.UPSTREAM_ERROR
        raise Failure(code, _("{key} failed: {cause}").format(key=call.key, cause=repr(error)[:300])) from None


def _bind(function: Callable[..., Any], call: Call) -> dict[str, Any]:
    """Parameters called `context` and `client` are given those. The rest are arguments, converted to their types."""
    lent = {"context": call.context, "client": Client(call)}
    signature, hints = inspect.signature(function), get_type_hints(function, include_extras=True)
    takes_any = any(parameter.kind is parameter.VAR_KEYWORD for parameter in signature.parameters.values())
    try:
        arguments = {
            name: TypeAdapter(hints.get(name, Any)).validate_python(value)
            for name, value in call.arguments.items()
            if name not in lent and (takes_any or name in signature.parameters)
        }
        arguments |= {name: value for name, value in lent.items() if name in signature.parameters}
        signature.bind(**arguments)
    except (ValidationError, TypeError) as error:
        problem = error.errors()[0]["msg"] if isinstance(error, ValidationError) else error
        raise Failure(ErrorCode.INVALID_PARAM, _("Wrong arguments: {problem}").format(problem=problem)) from None
    return arguments
