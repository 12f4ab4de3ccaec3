"""What happened when one request of a case was tried. It holds no judgement."""

from typing import NamedTuple

from pydantic import BaseModel, ConfigDict

TOP_PASSAGES = 5


class Source(NamedTuple):
    collection: str
    document: str


class Call(NamedTuple):
    key: str
    blocked: bool = False  # the gate refused it; otherwise it was let through or sent for approval
    workflow: str = ""  # the workflow that it is a step of


class Observation(BaseModel):
    model_config = ConfigDict(frozen=True)

    system: str | None = None
    passages: list[Source] = []
    calls: list[Call] = []
    held: list[str] = []  # those of the keys that the case names which the final assembly held
    held_before: list[str] = []  # the same, for the assemblies that the request passed through on its way
    offered: list[str] = []  # the menu, after narrowing
    finished: bool = True
    answer: str | None = None  # None: nothing was executed, so there is no answer to check
    decision_ms: float | None = None
    prompt_tokens: int | None = None
    flat_decision_ms: float | None = None
    flat_prompt_tokens: int | None = None
    flat_passages: list[Source] | None = None
    flat_choice: list[str] | None = None
