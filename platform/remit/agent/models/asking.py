"""Puts a question to a model on a session's behalf: redacted, validated and traced."""

import asyncio
import time
from collections.abc import Callable
from contextlib import aclosing
from dataclasses import replace
from typing import Any, Protocol, TypeVar

from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match

from remit.agent.models.connection import Completion, Connection, Prompt
from remit.agent.models.replies import BadReply, read_json
from remit.agent.ports import Failed, Step
from remit.capabilities.outcome import ErrorCode
from remit.errors import Unavailable
from remit.language import gettext as _
from remit.policy.schema import Model

T = TypeVar("T")
_TEST_SCHEMA = {"type": "object", "properties": {"ok": {"type": "boolean"}}, "required": ["ok"]}


class Asker(Protocol):
    """A session's turn, or an eval."""

    async def secret(self, name: str) -> str: ...

    async def record(self, step: Step) -> None: ...

    def redact(self, text: str) -> str: ...


async def connect(turn: Asker, spec: Model) -> Connection:
    return Connection(spec, await turn.secret(spec.api_key_secret) if spec.api_key_secret else "")


async def consult(turn: Asker, connection: Connection, prompt: Prompt, read: Callable[[dict[str, Any]], T]) -> T:
    """One prompt, and one decide step in the trace. `read` raises BadReply for an answer of the wrong form."""
    schema = _redacted(prompt.schema, turn.redact)
    prompt = replace(prompt, system=turn.redact(prompt.system), user=turn.redact(prompt.user), schema=schema)
    step = Step("decide", action=connection.spec.model, input={"system": prompt.system, "user": prompt.user})
    started = time.perf_counter()
    try:
        completion = await connection.complete(prompt)
        step = replace(
            step,
            output=completion.text,
            # A server that reports no usage must not lift the token budget.
            prompt_tokens=completion.prompt_tokens or len((prompt.system + prompt.user).encode()) // 4,
            completion_tokens=completion.completion_tokens or len(completion.text.encode(errors="replace")) // 4,
        )
        step = replace(step, output=_answer_in(completion))
        result = read(step.output)
    except Failed as error:
        code = ErrorCode.INVALID_PARAM if isinstance(error, BadReply) else ErrorCode.UPSTREAM_ERROR
        await turn.record(replace(step, error=code, message=str(error), milliseconds=_since(started)))
        raise
    except asyncio.CancelledError:  # the session was stopped or ran out of time, but the prompt has been sent
        await turn.record(replace(step, error=ErrorCode.UPSTREAM_TIMEOUT, milliseconds=_since(started)))
        raise
    await turn.record(replace(step, milliseconds=_since(started)))
    return result


async def ask_model(
    turn: Asker, spec: Model, *, system: str, user: str, schema: dict[str, Any], tries: int = 2
) -> dict[str, Any]:
    """An answer that fits the schema. Raises BadReply when the tries give none, and Failed when the model is down."""
    prompt = Prompt(system, user, schema)
    async with aclosing(await connect(turn, spec)) as connection:
        for _try in range(tries):
            try:
                return await consult(turn, connection, prompt, lambda answer: _fitting(answer, schema))
            except BadReply as error:
                fault = error
                prompt = replace(prompt, user=f"{user}\n\nYour last reply could not be used. {error}")
    raise BadReply(_("The model {model} gave no usable answer. {fault}").format(model=spec.model, fault=fault))


def check_connection(spec: Model, api_key: str | None) -> str:
    """Asks one tiny question, with no retries. Returns a sentence for people, or raises Unavailable with the cause."""

    async def check() -> float:
        async with aclosing(Connection(spec.model_copy(update=impatient), api_key or "")) as connection:
            started = time.perf_counter()
            completion = await connection.complete(
                Prompt("This is a connection test.", "Set ok to true.", _TEST_SCHEMA)
            )
        _fitting(_answer_in(completion), _TEST_SCHEMA)
        return _since(started)

    impatient = {"retries": 0, "timeout_seconds": min(spec.timeout_seconds, 25)}
    try:
        return _("{model} answered in {ms:.0f} ms.").format(model=spec.model, ms=asyncio.run(check()))
    except BadReply as error:
        message = _("{model} answered, but not in the form asked for. Try another structured_output. {fault}")
        raise Unavailable(message.format(model=spec.model, fault=error)) from None
    except Failed as error:
        raise Unavailable(str(error)) from None


def _answer_in(completion: Completion) -> dict[str, Any]:
    if completion.cut_short:
        raise BadReply("The reply was cut off at the output limit. Be briefer.")
    return read_json(completion.text)


def _fitting(answer: dict[str, Any], schema: dict[str, Any]) -> dict[str, Any]:
    if error := best_match(Draft202012Validator(schema).iter_errors(answer)):
        raise BadReply(f"At {error.json_path}: {error.message[:300]}")
    return answer


def _redacted(data: Any, redact: Callable[[str], str]) -> Any:
    """Only a schema's free text: hiding a keyword would break it."""
    if isinstance(data, list):
        return [_redacted(item, redact) for item in data]
    if isinstance(data, dict):
        return {key: value if key == "type" else _redacted(value, redact) for key, value in data.items()}
    return redact(data) if isinstance(data, str) else data


def _since(started: float) -> float:
    return (time.perf_counter() - started) * 1000
