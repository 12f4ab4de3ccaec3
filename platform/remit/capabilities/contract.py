"""A controller's contract: what is checked before it runs, and what is done with its result."""

from collections.abc import Mapping
from typing import Any

from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match
from referencing.exceptions import Unresolvable

from remit.capabilities.context import Context, mask
from remit.capabilities.expressions import evaluate, holds
from remit.capabilities.outcome import ErrorCode, Failure, Outcome
from remit.capabilities.parameters import properties
from remit.language import gettext as _
from remit.policy.assembly import Assembly
from remit.policy.schema import Controller, Offer


def with_defaults(offer: Offer, arguments: Mapping[str, Any]) -> dict[str, Any]:
    """Adds declared defaults. A null, which models give for what they leave out, counts as not given."""
    schemas = properties(offer)
    defaults = {name: schema["default"] for name, schema in schemas.items() if schema.get("default") is not None}
    given = {
        name: value
        for name, value in arguments.items()
        if value is not None or "null" in schemas.get(name, {}).get("type", "")
    }
    return defaults | given


def violation(schema: Mapping[str, Any], data: Any, *, show_values: bool = True) -> str | None:
    validator = Draft202012Validator(schema, format_checker=Draft202012Validator.FORMAT_CHECKER)
    try:
        error = best_match(validator.iter_errors(data))
    except (Unresolvable, RecursionError):
        return _("the schema has a reference that cannot be followed")
    if error is None:
        return None
    plain = show_values or error.validator == "required"
    detail = error.message[:300] if plain else f"{error.validator}: {error.validator_value}"[:300]
    return f"{error.json_path.removeprefix('$.')}: {detail}" if error.path else detail


def check_arguments(offer: Offer, arguments: Mapping[str, Any]) -> Outcome | None:
    if problem := violation(offer.parameters, dict(arguments)):
        return Outcome(error=ErrorCode.INVALID_PARAM, message=_("Wrong arguments: {problem}").format(problem=problem))
    return None


def check_input(controller: Controller, arguments: Mapping[str, Any], context: Context) -> Outcome | None:
    """The refusal, or None if the call may go ahead. Nothing has been sent when it refuses."""
    if refusal := check_arguments(controller, arguments):
        return refusal
    variables = _variables(arguments, context)
    known = {name: value for name, value in arguments.items() if name in properties(controller)} | context.visible
    if missing := [key for key in controller.required_context if known.get(key) is None]:
        message = _("This needs {keys}, which the conversation does not hold yet.")
        return Outcome(error=ErrorCode.INVALID_PARAM, message=message.format(keys=", ".join(missing)))
    for precondition in controller.preconditions:
        if not _is_met(precondition, variables):
            return Outcome(error=ErrorCode.PERMISSION_DENIED, message=_refusal(precondition))
    return None


def context_sources(assembly: Assembly, offer: Offer, arguments: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
    """The read-only dependencies that supply an offer's context, each with the arguments that it shares."""
    if not isinstance(offer, Controller):
        return {}
    wanted, sources = {*offer.required_context, *offer.context.reads}, {}
    for key in offer.depends_on:
        source = assembly.controllers[key]
        given = {name: value for name, value in arguments.items() if name in properties(source)}
        if wanted & source.context.writes.keys() and not source.writes and not check_arguments(source, given):
            sources[key] = given
    return sources


def conclude(controller: Controller, arguments: Mapping[str, Any], context: Context, result: Any) -> Any:
    """Checks and reshapes a result, notes its context changes, and returns what others may see of it."""
    variables = _variables(arguments, context) | {"result": result}
    for name, condition in controller.fails_when.items():
        if holds(condition, variables, ErrorCode.UPSTREAM_ERROR):
            raise Failure(ErrorCode(name), _comment(condition) or _("The system reported: {code}.").format(code=name))
    if controller.result:
        variables["result"] = result = evaluate(controller.result, variables, ErrorCode.UPSTREAM_ERROR)
    if problem := violation(controller.output_schema, result, show_values=False):
        raise Failure(ErrorCode.UPSTREAM_ERROR, _("The result breaks the contract: {problem}").format(problem=problem))
    for key, source in controller.context.writes.items():
        if source:
            context.set(key, evaluate(source, variables, ErrorCode.UPSTREAM_ERROR))
    return mask(result, controller.masked) if controller.masked else result


def _variables(arguments: Mapping[str, Any], context: Context) -> dict[str, Any]:
    return {"args": dict(arguments), "context": context.visible, "request": dict(context.request)}


def _is_met(precondition: str, variables: Mapping[str, Any]) -> bool:
    try:
        return holds(precondition, variables)
    except Failure:
        return False


def _comment(source: str) -> str:
    return source.partition(" // ")[2].strip()


def _refusal(precondition: str) -> str:
    return _comment(precondition) or _("A precondition is not met: {rule}").format(rule=precondition)
