"""Wires the engine's session to this installation's knowledge and settings."""

from functools import cache
from typing import TYPE_CHECKING, Any

from django.conf import settings

from remit.agent.ports import Host, Limits, Memory, Options, Person
from remit.policy import urls
from remit.policy.compiled import Policy

if TYPE_CHECKING:
    from remit.agent.session import Session
    from remit.capabilities.intents import Intents

_LOOPBACK = ("127.0.0.1", "localhost", "[::1]")


def session_options(**changes: Any) -> Options:
    """The options that the settings ask for, with these fields changed."""
    configured = {
        "limits": Limits(settings.REMIT_MAX_STEPS, settings.REMIT_MAX_SECONDS, settings.REMIT_MAX_TOKENS),
        "chromium": settings.REMIT_CHROMIUM,
        "own_origins": _own_origins(),
        "screenshots": settings.REMIT_SCREENSHOTS,
    }
    return Options(**configured | changes)


def open_session(
    policy: Policy, person: Person, host: Host, options: Options | None = None, memory: Memory | None = None
) -> "Session":
    """Use it with `async with`."""
    from apps.knowledge.search import retriever
    from remit.agent.session import Session

    return Session(
        policy, person, host, retriever(), intents(), options=options or session_options(), memory=memory or Memory()
    )


def prepare_next_browser() -> None:
    from remit.agent.browser import start_ahead

    start_ahead(settings.REMIT_CHROMIUM)


@cache
def intents() -> "Intents":
    """One for the process, so that what it has learned of an assembly serves every session."""
    from apps.knowledge.search import encoder
    from remit.capabilities.intents import Intents

    return Intents(encoder())


def _own_origins() -> frozenset[str]:
    address = urls.parse(settings.REMIT_URL)
    if address is None:
        return frozenset()
    aliases = {address.origin.replace(host, alias) for host in _LOOPBACK for alias in _LOOPBACK}
    return frozenset({address.origin, *aliases})
