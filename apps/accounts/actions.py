"""Changes to accounts and their tokens."""

import secrets
from collections.abc import Iterable
from typing import Any

from axes.utils import reset
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from pydantic import TypeAdapter
from pydantic import ValidationError as SchemaError

from apps.accounts.models import Token, User
from apps.audit.actor import Actor, Duty
from apps.audit.log import record
from remit.errors import Refused
from remit.policy.schema.base import Keys

GRANTS = ("roles", "duties", "systems", "is_superuser", "is_active")
_KEYS = TypeAdapter[list[str]](Keys)


def new_password() -> str:
    return secrets.token_urlsafe(12)


def find_user(name: str) -> User:
    user = User.objects.filter(username=name).first()
    if user is None:
        raise Refused(_('There is no account called "{name}". Add it with "remit user add".').format(name=name))
    return user


@transaction.atomic
def add_user(
    name: str,
    *,
    actor: Actor,
    roles: Iterable[str] = (),
    duties: Iterable[str] = (),
    password: str | None = None,
    administrator: bool = False,
    reason: str = "",
    **profile: Any,
) -> User:
    actor.require()
    if User.objects.filter(username__iexact=name).exists():
        raise Refused(_('An account called "{name}" already exists.').format(name=name))
    user = User(username=name, roles=list(roles), duties=list(duties), is_superuser=administrator, **profile)
    user.set_password(password)
    _save(user)
    record("account.added", actor=actor, subject=f"person:{user.username}", reason=reason, after=_grants(user))
    return user


@transaction.atomic
def change_user(user: User, *, actor: Actor, reason: str = "", **fields: Any) -> User:
    """Granting something to oneself is allowed, so that a team of one can work, and is flagged in the log."""
    actor.require()
    user = User.objects.select_for_update().get(pk=user.pk)
    before = _grants(user)
    for name, value in fields.items():
        setattr(user, name, value)
    _save(user)
    if before["is_superuser"] and before["is_active"]:
        _keep_an_administrator()
    if (after := _grants(user)) != before:
        action = "account.self_granted" if actor.user_id == user.pk else "account.granted"
        record(action, actor=actor, subject=f"person:{user.username}", reason=reason, before=before, after=after)
    return user


@transaction.atomic
def remove_user(user: User, *, actor: Actor, reason: str = "") -> None:
    actor.require()
    record("account.removed", actor=actor, subject=f"person:{user.username}", reason=reason, before=_grants(user))
    user.delete()
    if user.is_superuser and user.is_active:
        _keep_an_administrator()


@transaction.atomic
def set_password(user: User, password: str, *, actor: Actor) -> None:
    require_self(user, actor)
    user.set_password(password)
    user.save(update_fields=["password"])
    reset(username=user.username)
    record("account.password_set", actor=actor, subject=f"person:{user.username}")


@transaction.atomic
def issue_token(user: User, *, actor: Actor, name: str = "") -> str:
    """The token itself, which cannot be had again."""
    require_self(user, actor)
    token = f"remit_{secrets.token_urlsafe(32)}"
    row = user.tokens.create(name=name, digest=Token.hash(token))
    record("token.issued", actor=actor, subject=f"person:{user.username}", token=row.pk, name=name)
    return token


@transaction.atomic
def revoke_token(token: Token, *, actor: Actor) -> None:
    require_self(token.user, actor)
    if Token.objects.filter(pk=token.pk, revoked_at=None).update(revoked_at=timezone.now()):
        record("token.revoked", actor=actor, subject=f"person:{token.user.username}", token=token.pk)


def require_self(user: User, actor: Actor) -> None:
    """Passes for the person themselves and for an administrator."""
    if actor.user_id != user.pk:
        actor.require()


def _keep_an_administrator() -> None:
    if not User.objects.filter(is_superuser=True, is_active=True).exists():
        raise Refused(_("This is the last administrator. Make another one first."))


def _grants(user: User) -> dict[str, Any]:
    return {name: getattr(user, name) for name in GRANTS}


def _save(user: User) -> None:
    if unknown := set(user.duties) - set(Duty.values):
        message = _('"{duty}" is not a duty. The duties are: {duties}.')
        raise Refused(message.format(duty=unknown.pop(), duties=", ".join(Duty.values)))
    try:
        user.roles, user.duties, user.systems = map(_KEYS.validate_python, (user.roles, user.duties, user.systems))
        user.full_clean()
    except SchemaError as error:
        raise Refused(error.errors()[0]["msg"].removeprefix("Value error, ")) from None
    except ValidationError as error:
        raise Refused(" ".join(error.messages)) from None
    user.save()
