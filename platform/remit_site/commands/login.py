import asyncio
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from remit.errors import Refused
from remit_site.boot import boot
from remit_site.commands.output import json_option, report

if TYPE_CHECKING:
    from remit.policy.compiled import Policy


@click.command()
@click.argument("system")
@click.option("--as", "person", required=True, metavar="NAME", help="The Remit account that the login belongs to.")
@click.option(
    "--state",
    "state_file",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Take the state from a file in Playwright's storage-state format, and open no window.",
)
@json_option
def command(system: str, person: str, state_file: Path | None, as_json: bool) -> None:
    """Sign in to a system by hand, and save the browser's state.

    A window opens on the system. Sign in there, with a second factor or single sign-on if need be,
    then press Enter here. The cookies and local storage are saved, encrypted, as that person's login.
    """
    actor = boot()
    from apps.accounts.actions import find_user
    from apps.audit.log import record
    from apps.runs.actions import logins

    user = find_user(person)
    policy = logins.policy_serving(user)
    if not policy.may_use(system, user.role_set):
        raise Refused(f'"{system}" is not a system that {user.username} may use.')
    state = logins.read_state(state_file.read_bytes()) if state_file else _by_hand(policy, system)
    logins.save_login(user, system, state=state)
    record("login.captured", actor=actor, subject=f"person:{user.username}", system=system)
    saved = {"person": user.username, "system": system}
    report(as_json, saved, f"Saved the login of {user.username} for {system}.")


def _by_hand(policy: "Policy", system: str) -> dict[str, Any]:
    from django.conf import settings

    from remit.agent.capturing import capture_login
    from remit.agent.ports import Failed
    from remit.capabilities.outcome import Failure

    async def signed_in(_browser: object) -> None:
        click.echo("Sign in in the window. Leave it open, and press Enter here.", err=True)
        await asyncio.to_thread(click.get_text_stream("stdin").readline)

    def refused(origin: str) -> None:
        click.echo(f"Refused {origin}. If signing in needs it, add it to the system's extra_origins.", err=True)

    try:
        return asyncio.run(capture_login(policy, system, signed_in, refused, executable=settings.REMIT_CHROMIUM))
    except (Failed, Failure) as error:
        raise Refused(f"{error} Where no window can open, use --state.") from None
