"""What an action comes to, as a model is told of it."""

import json
from typing import Any, NamedTuple

KEPT_CHARACTERS = 3000
SHOWN_CHARACTERS = 30_000


class Result(NamedTuple):
    text: str  # stays in the history of this assembly
    once: str = ""  # shown in the next prompt only
    observed: str = ""  # may outlive the assembly, so it holds no tool's name and no passage
    failed: bool = False


def failure(text: str) -> Result:
    return Result(" ".join(text.split()), failed=True)


def compact(data: Any) -> str:
    return json.dumps(data, ensure_ascii=False, separators=(",", ":"))


def clip(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[:limit]}… [cut: {len(text) - limit} more characters]"


def reading(heading: str, content: str, observed_as: str) -> Result:
    """Long content is shown once, and only its start is kept."""
    start = clip(content, KEPT_CHARACTERS)
    whole = clip(content, SHOWN_CHARACTERS) if len(content) > KEPT_CHARACTERS else ""
    return Result(f"{heading}: {start}", whole, f"{observed_as}: {start}")
