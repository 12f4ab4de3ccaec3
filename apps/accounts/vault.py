"""Secrets and saved logins: stored encrypted, and never written to the log."""

import json
from dataclasses import asdict, replace
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from apps.accounts.actions import require_self
from apps.accounts.encryption import add_key, decrypt, encrypt
from apps.accounts.models import SavedLogin, Secret, User
from apps.audit.actor import Actor
from apps.audit.log import record
from remit.agent.ports import Login
from remit.errors import Forbidden, Refused


def read_secret(name: str) -> str | None:
    secret = Secret.objects.filter(name=name).first()
    return decrypt(secret.encrypted) if secret else None


@transaction.atomic
def set_secret(name: str, value: str, *, actor: Actor) -> Secret:
    _require_keeper(actor)
    if not value or not 0 < len(name) <= 100:
        raise Refused(_("A secret needs a value, and a name of up to 100 characters."))
    secret, _created = Secret.objects.update_or_create(name=name, defaults={"encrypted": encrypt(value)})
    record("secret.set", actor=actor, subject=f"secret:{name}")
    return secret


@transaction.atomic
def remove_secret(name: str, *, actor: Actor) -> None:
    _require_keeper(actor)
    if not Secret.objects.filter(name=name).delete()[0]:
        raise Refused(_('There is no secret called "{name}".').format(name=name))
    record("secret.removed", actor=actor, subject=f"secret:{name}")


def read_login(user: User, system: str) -> Login | None:
    saved = user.logins.filter(system=system).first()
    return Login(**json.loads(decrypt(saved.encrypted))) if saved else None


@transaction.atomic
def save_login(user: User, system: str, login: Login, *, actor: Actor) -> None:
    require_self(user, actor)
    _store(user, system, login)
    record("login.saved", actor=actor, subject=f"person:{user.username}", system=system)


@transaction.atomic
def keep_state(user: User, system: str, state: dict[str, Any]) -> None:
    """Renews the browser state of a login, and leaves its credentials."""
    _store(user, system, replace(read_login(user, system) or Login(), state=state))


@transaction.atomic
def forget_login(user: User, system: str, *, actor: Actor) -> None:
    require_self(user, actor)
    if user.logins.filter(system=system).delete()[0]:
        record("login.removed", actor=actor, subject=f"person:{user.username}", system=system)


@transaction.atomic
def rotate_key(*, actor: Actor) -> int:
    """Moves everything to a new key, and says how many values that was."""
    actor.require()
    add_key()
    count = 0
    for model in (Secret, SavedLogin):
        for pk, encrypted in model.objects.select_for_update().values_list("pk", "encrypted"):
            count += model.objects.filter(pk=pk).update(encrypted=encrypt(decrypt(encrypted)))
    record("secret.key_rotated", actor=actor, subject="secret:*", count=count)
    return count


def _store(user: User, system: str, login: Login) -> None:
    user.logins.update_or_create(system=system, defaults={"encrypted": encrypt(json.dumps(asdict(login)))})


def _require_keeper(actor: Actor) -> None:
    if not actor.may_edit(None):
        raise Forbidden(_("Only an administrator, or an editor of all systems, may change secrets."))
