from typing import Any

import click

from remit_site.boot import boot
from remit_site.commands.output import json_option, report

_DUTIES = click.Choice(["editor", "approver", "auditor"])


@click.group()
def command() -> None:
    """Add and change accounts."""


@command.command()
@click.argument("name")
@click.option("--role", "roles", multiple=True, help="A job in the company. May be repeated.")
@click.option("--duty", "duties", multiple=True, type=_DUTIES, help="What they may do in Remit. May be repeated.")
@click.option("--system", "systems", multiple=True, help="Limit an editor to this system. May be repeated.")
@click.option("--admin", is_flag=True, help="Has every duty, and manages accounts.")
@click.option("--token", is_flag=True, help="Print an API token as the last line.")
@json_option
def add(name: str, admin: bool, token: bool, as_json: bool, systems: tuple[str, ...], **grants: Any) -> None:
    """Add an account, and print its generated password."""
    actor = boot()
    from apps.accounts import actions

    password = actions.new_password()
    user = actions.add_user(name, actor=actor, password=password, administrator=admin, systems=list(systems), **grants)
    issued = actions.issue_token(user, actor=actor) if token else None
    lines = [f"Added {user.username}, with the password {password}", *([issued] if issued else [])]
    report(as_json, _describe(user) | {"password": password, "token": issued}, "\n".join(lines))


@command.command("set")
@click.argument("name")
@click.option("--role", "roles", multiple=True, help='Replaces their roles. --role "" leaves none.')
@click.option("--duty", "duties", multiple=True, help='Replaces their duties. --duty "" leaves none.')
@click.option("--system", "systems", multiple=True, help='Replaces an editor\'s systems. --system "" is all.')
@click.option("--admin/--no-admin", "is_superuser", default=None)
@click.option("--active/--inactive", "is_active", default=None)
@click.option("-m", "--reason", default="")
@json_option
def set_(name: str, reason: str, as_json: bool, **given: Any) -> None:
    """Change what an account holds."""
    actor = boot()
    from apps.accounts import actions

    fields = {
        field: list(filter(None, value)) if isinstance(value, tuple) else value
        for field, value in given.items()
        if value not in (None, ())
    }
    user = actions.change_user(actions.find_user(name), actor=actor, reason=reason, **fields)
    report(as_json, _describe(user), _line(user))


@command.command("list")
@json_option
def list_(as_json: bool) -> None:
    """List the accounts."""
    boot()
    from apps.accounts.api.serializers import UserSerializer
    from apps.accounts.models import User

    users = User.objects.all()
    report(as_json, {"users": UserSerializer(users, many=True).data}, "\n".join(map(_line, users)))


@command.command()
@click.argument("name")
@json_option
def password(name: str, as_json: bool) -> None:
    """Give an account a new generated password, and lift any lock-out."""
    actor = boot()
    from apps.accounts import actions

    new = actions.new_password()
    actions.set_password(actions.find_user(name), new, actor=actor)
    report(as_json, {"password": new}, new)


@command.command()
@click.argument("name")
@json_option
def token(name: str, as_json: bool) -> None:
    """Print a new API token for an account."""
    actor = boot()
    from apps.accounts import actions

    issued = actions.issue_token(actions.find_user(name), actor=actor)
    report(as_json, {"token": issued}, issued)


def _describe(user: Any) -> dict[str, Any]:
    from apps.accounts.api.serializers import UserSerializer

    return dict(UserSerializer(user).data)


def _line(user: Any) -> str:
    duties = ["administrator"] if user.is_superuser else user.duties
    state = "" if user.is_active else "  (inactive)"
    return f"{user.username}  roles: {', '.join(user.roles) or '-'}  duties: {', '.join(duties) or '-'}{state}"
