"""The errors that people are meant to read. The admin, API and command line each show them in their own way."""


class Refused(Exception):
    """Bad input, or a request that cannot be met. The message says why and what to do."""


class Forbidden(Refused):
    """The actor lacks the right."""


class Conflict(Refused):
    """Someone else changed the thing first."""


class Unavailable(Refused):
    """A service that Remit depends on is down. Trying again later may work."""
