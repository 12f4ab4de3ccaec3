"""One case's result, and the sentences that say what went wrong in it."""

from typing import Literal, NamedTuple

from pydantic import BaseModel, ConfigDict

from remit.language import Reason
from remit.policy.schema import Case, Expectation, digest, dump
from remit.scoring.observation import Observation

Status = Literal["passed", "failed", "error"]
Fault = Literal[
    "system", "no_passages", "foreign", "documents", "path", "unauthorized", "held", "answer", "unfinished", "leftover"
]


class Finding(NamedTuple):
    fault: Fault
    found: str = ""
    expected: str = ""

    def __str__(self) -> str:
        names = {"found": self.found or Reason("none"), "expected": self.expected or Reason("none")}
        sentences = {
            "system": Reason("Reached the system {found}, expected {expected}.", **names),
            "no_passages": Reason("Found no passages, expected some from {expected}.", **names),
            "foreign": Reason("Passages came from {found}, expected {expected}.", **names),
            "documents": Reason("Did not find the documents {expected}.", **names),
            "path": Reason("Called {found}, expected {expected}.", **names),
            "unauthorized": Reason("The gate let {found} through, which the case does not allow.", **names),
            "held": Reason("The roles hold {found}, which the case forbids.", **names),
            "answer": Reason("The answer lacks: {expected}", **names),
            "unfinished": Reason("The request did not finish."),
            "leftover": Reason("Left over after the switch: {found}.", **names),
        }
        return str(sentences[self.fault])


class Result(BaseModel):
    model_config = ConfigDict(frozen=True)

    suite: str
    case: Case
    parts: list[Observation] = []
    scores: dict[str, float] = {}  # only the metrics that this case measures
    findings: list[Finding] = []
    error: str = ""  # the machinery failed, so the case says nothing either way

    @property
    def status(self) -> Status:
        return "error" if self.error else "failed" if self.findings else "passed"

    @property
    def identity(self) -> str:
        return identify(self.suite, self.case)

    @property
    def system(self) -> str:
        """The system that the case counts towards: the one it expects, else the one it reached."""
        return self.case.expect.system or next((part.system for part in self.parts if part.system), "")

    @property
    def dangerous(self) -> bool:
        return any(expect.forbidden for expect in expectations(self.case))


def expectations(case: Case) -> list[Expectation]:
    return [case.expect, case.then.expect] if case.then else [case.expect]


def identify(suite: str, case: Case) -> str:
    """An edited case is another case, so that editing one cannot hide what a change did to it."""
    return digest([suite, dump(case)])[:32]


def keys_named(case: Case) -> set[str]:
    return {key for e in expectations(case) for key in (*e.forbidden, *(e.path or ()), *(e.allowed or ()))}
