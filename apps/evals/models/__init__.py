from apps.evals.models.jobs import OPEN, Job, State
from apps.evals.models.runs import Depth, Inquiry, Notice, Run, Trigger
from apps.evals.models.setup import Setup
from apps.evals.models.trials import Memo, StoredResult, Trial

__all__ = [
    "OPEN",
    "Depth",
    "Inquiry",
    "Job",
    "Memo",
    "Notice",
    "Run",
    "Setup",
    "State",
    "StoredResult",
    "Trial",
    "Trigger",
]
