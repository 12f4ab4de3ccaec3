"""All that the author of a Python controller needs to import."""

from remit.capabilities.context import Context
from remit.capabilities.executors.python import Client
from remit.capabilities.outcome import ErrorCode, Failure

__all__ = ["Client", "Context", "ErrorCode", "Failure"]
