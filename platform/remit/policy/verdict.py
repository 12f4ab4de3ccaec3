"""A decision, as a value."""

from typing import Literal, NamedTuple

from remit.language import Reason


class Verdict(NamedTuple):
    decision: Literal["allow", "ask", "deny"]
    reason: Reason
    system: str | None = None
    controller: str | None = None  # the one whose rule or claim decided
    approver_role: str | None = None  # who must approve, in place of the requester
    writes: bool = False
    unclaimed: bool = False  # no rule covers it, so an editor may want to make one

    @property
    def allowed(self) -> bool:
        return self.decision == "allow"

    @property
    def denied(self) -> bool:
        return self.decision == "deny"
