"""Finds the answer in what a model said."""

import json
import re
from typing import Any

from remit.agent.ports import Failed

_THOUGHT = re.compile(r"\s*<(think|thinking|reasoning)>.*?(</\1>|\Z)", re.DOTALL)


class BadReply(Failed):
    """The model answered, but not in the form that was asked for."""


def _no_constant(name: str) -> None:
    raise BadReply(f"{name} is not a JSON value.")


_DECODER = json.JSONDecoder(strict=False, parse_constant=_no_constant)


def read_json(text: str) -> dict[str, Any]:
    """The last JSON object. Anything before it is reasoning, and is not used even when the answer is broken."""
    if thought := _THOUGHT.match(text):
        text = text[thought.end() :]
    answer, position = None, 0
    while (start := text.find("{", position)) >= 0:
        try:
            answer, position = _DECODER.raw_decode(text, start)
        except json.JSONDecodeError as error:
            answer, position = None, max(error.pos, start + 1)
        except RecursionError:
            raise BadReply("The reply is nested too deeply.") from None
        else:
            answer = answer if _stands_alone(text[:start], text[position:]) else None
    if answer is None:
        raise BadReply("The reply does not end with one whole JSON object.")
    # A lone surrogate is valid in JSON, and can be neither stored nor sent on.
    return dict(json.loads(json.dumps(answer, ensure_ascii=False).encode(errors="replace")))


def _stands_alone(before: str, after: str) -> bool:
    """Whether an object is an answer, and no mere part of a sentence, a thought or a broken object."""
    if "</think>" in after or after.lstrip()[:1] in ("]", "}", ","):
        return False
    return not after.strip("` \r\n\t") or not before.rpartition("\n")[2].strip()
