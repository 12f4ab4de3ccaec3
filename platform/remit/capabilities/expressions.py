"""Evaluates CEL. An expression that cannot be evaluated is a failure, never a yes."""

from collections.abc import Mapping
from typing import Any

from pydantic_core import to_jsonable_python

from remit.capabilities.outcome import ErrorCode, Failure
from remit.language import gettext as _
from remit.policy.schema.expressions import compile_expression


def evaluate(source: str, variables: Mapping[str, Any], code: ErrorCode = ErrorCode.INVALID_PARAM) -> Any:
    program = compile_expression(source)
    try:
        used = {name: variables[name] for name in program.variables() if name in variables}
        return to_jsonable_python(program.execute(used))
    except (ArithmeticError, LookupError, RuntimeError, TypeError, ValueError) as error:
        cause = _("there is no {name}").format(name=error) if isinstance(error, KeyError) else str(error)
        raise Failure(code, _('"{source}" cannot be worked out: {cause}').format(source=source, cause=cause)) from None


def holds(source: str, variables: Mapping[str, Any], code: ErrorCode = ErrorCode.INVALID_PARAM) -> bool:
    value = evaluate(source, variables, code)
    if not isinstance(value, bool):
        raise Failure(code, _('"{source}" is neither true nor false.').format(source=source))
    return value
