"""What a call comes to."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any


class ErrorCode(StrEnum):
    INVALID_PARAM = "INVALID_PARAM"
    PERMISSION_DENIED = "PERMISSION_DENIED"
    NOT_FOUND = "NOT_FOUND"
    UPSTREAM_TIMEOUT = "UPSTREAM_TIMEOUT"
    UPSTREAM_ERROR = "UPSTREAM_ERROR"
    RATE_LIMITED = "RATE_LIMITED"


class Failure(Exception):
    """Raised inside an implementation, to end the call with this code."""

    def __init__(self, code: ErrorCode, message: str) -> None:
        super().__init__(message)
        self.code, self.message = code, message


class Interruption(Exception):
    """Ends the session rather than the call, so it passes through every implementation."""


@dataclass(frozen=True)
class Outcome:
    data: Any = None  # plain JSON data; a table is a list of objects
    error: ErrorCode | None = None
    message: str = ""

    @property
    def ok(self) -> bool:
        return self.error is None
