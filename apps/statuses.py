"""The HTTP status of a refusal, for pages and the API alike."""

from remit.errors import Conflict, Forbidden, Refused, Unavailable

_STATUSES = ((Forbidden, 403), (Conflict, 409), (Unavailable, 503), (Refused, 400))


def status_of(refusal: Refused) -> int:
    return next(status for kind, status in _STATUSES if isinstance(refusal, kind))
