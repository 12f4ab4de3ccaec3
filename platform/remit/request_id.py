"""The id that log lines carry: an HTTP request's, or in a worker the session's."""

from contextvars import ContextVar

request_id: ContextVar[str] = ContextVar("request_id", default="")
