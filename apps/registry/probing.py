"""Contacting a model or an MCP server from the admin, before any review has approved its address."""

from django.utils.translation import gettext as _

from apps.accounts.vault import read_secret
from apps.audit.actor import Actor, Duty
from apps.audit.log import record
from apps.registry import serving
from remit.errors import Forbidden, Refused
from remit.policy.destinations import Kind, destinations


def credential(kind: Kind, url: str, secret: str | None, typed: str, *, actor: Actor) -> str:
    """The key to send to `url`: the one that was typed, or else the stored secret's value.

    An editor could otherwise read any secret by testing a server of their own.
    """
    actor.require(Duty.EDITOR)
    value: str | None = typed
    if secret and not typed:
        if not actor.administrator and (url, secret) not in _released(kind):
            message = _("No release sends the secret {name} to {url} yet. Type the key in, for this once.")
            raise Forbidden(message.format(name=secret, url=url))
        value = read_secret(secret)
    if value is None:
        raise Refused(_('There is no secret called "{name}".').format(name=secret))
    record("connection.tested", actor=actor, subject=f"address:{url}", secret=None if typed else secret)
    return value


def _released(kind: Kind) -> set[tuple[str, str]]:
    live = serving.policy_of(serving.live_revision())
    return {(place.url, place.secret) for place in destinations(live) if place.kind == kind}
