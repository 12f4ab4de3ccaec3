"""Finds the change that broke a case, by running it again at earlier states."""

from collections.abc import Callable
from typing import Literal

from remit.scoring.results import Status

Unexplained = Literal["flaky", "outside", "error"]


def find_culprit(changes: int, status_after: Callable[[int], Status]) -> int | Unexplained:
    """The number, from 1, of a change before which the case passes and after which it fails.

    `status_after(n)` runs the case with the first n changes made. "flaky": it passes now. "outside": it fails with
    none of them too, so the cause is not in Remit.
    """
    if (now := status_after(changes)) != "failed":
        return "error" if now == "error" else "flaky"
    if changes == 0:
        return "outside"
    if (then := status_after(0)) != "passed":
        return "error" if then == "error" else "outside"
    good, bad = 0, changes
    while bad - good > 1:
        middle = (good + bad) // 2
        status = status_after(middle)
        if status == "error":
            return "error"
        good, bad = (middle, bad) if status == "passed" else (good, middle)
    return bad
