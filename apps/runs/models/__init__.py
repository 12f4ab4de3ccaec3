from apps.runs.models.halts import Halt
from apps.runs.models.questions import Approval, Question
from apps.runs.models.sessions import BUSY, UNDER_WAY, Exchange, Outcome, Session, Status
from apps.runs.models.trace import Denial, Step
from apps.runs.models.traffic import TrafficShape

__all__ = [
    "BUSY",
    "UNDER_WAY",
    "Approval",
    "Denial",
    "Exchange",
    "Halt",
    "Outcome",
    "Question",
    "Session",
    "Status",
    "Step",
    "TrafficShape",
]
