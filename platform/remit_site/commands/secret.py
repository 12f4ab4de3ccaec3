import sys

import click

from remit_site.boot import boot
from remit_site.commands.output import json_option, report


@click.group()
def command() -> None:
    """Store secrets and rotate their key."""


@command.command("set")
@click.argument("name")
@json_option
def set_(name: str, as_json: bool) -> None:
    """Store a secret. Its value is asked for, or read from standard input."""
    actor = boot()
    from apps.accounts import vault

    vault.set_secret(name, _read("Value"), actor=actor)
    report(as_json, {"name": name}, f"Stored {name}.")


@command.command()
@click.argument("name")
@json_option
def remove(name: str, as_json: bool) -> None:
    """Remove a secret."""
    actor = boot()
    from apps.accounts import vault

    vault.remove_secret(name, actor=actor)
    report(as_json, {"name": name}, f"Removed {name}.")


@command.command("list")
@json_option
def list_(as_json: bool) -> None:
    """List the secrets' names."""
    boot()
    from apps.accounts.models import Secret

    names = list(Secret.objects.values_list("name", flat=True))
    report(as_json, {"secrets": names}, "\n".join(names))


@command.command()
@click.argument("system")
@click.option("--as", "person", required=True, help="The Remit account that the login belongs to.")
@click.option("--username", required=True, help="Their user name in the business system.")
@json_option
def login(system: str, person: str, username: str, as_json: bool) -> None:
    """Save a person's login for a system. The password is asked for, or read from standard input."""
    actor = boot()
    from apps.accounts import actions, vault
    from remit.agent.ports import Login

    vault.save_login(actions.find_user(person), system, Login(username, _read("Password")), actor=actor)
    report(as_json, {"person": person, "system": system}, f"Saved the login of {person} for {system}.")


@command.command()
@json_option
def rotate(as_json: bool) -> None:
    """Encrypt every secret and saved login again, with a new key."""
    actor = boot()
    from apps.accounts import vault

    count = vault.rotate_key(actor=actor)
    report(as_json, {"encrypted": count}, f"Encrypted {count} values with the new key.")


def _read(label: str) -> str:
    """Never an argument, which other users of the machine could see."""
    return (
        str(click.prompt(label, hide_input=True, err=True)) if sys.stdin.isatty() else sys.stdin.read().rstrip("\r\n")
    )
