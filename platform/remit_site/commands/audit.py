from datetime import datetime
from typing import IO, Any

import click

from remit.errors import Refused
from remit_site.boot import boot
from remit_site.commands.output import json_option, print_json, report


@click.group()
def command() -> None:
    """Check and export the audit log."""


@command.command()
@click.option("--head", "heads", multiple=True, metavar="NUMBER:SEAL", help="A head that an earlier check printed.")
@json_option
def verify(heads: tuple[str, ...], as_json: bool) -> None:
    """Check the chain, and compare it with the heads recorded in Git."""
    boot()
    from apps.changes import integrity

    found = integrity.check(heads)
    if as_json:
        print_json(integrity.as_data(found))
    else:
        for warning in found.warnings:
            click.echo(f"Warning: {warning}", err=True)
        whole = f"The audit log is intact: {found.entries} entries. Its head is {found.head}"
        click.echo("\n".join(fault.message for fault in found.faults) or whole)
    if found.faults:
        raise click.exceptions.Exit(1)


@command.command()
@click.argument("file", type=click.File("wb"), default="-")
@click.option("--format", "kind", type=click.Choice(["csv", "json"]), help="Left out: JSON for a .json file, else CSV.")
@click.option("--search", default="", help="Words that an entry must hold.")
@click.option("--actor", default="")
@click.option("--action", default="", help="Such as revision.released, or account for all of account.*")
@click.option("--subject", default="", help="Such as controller:crm_price_adjust")
@click.option("--since", type=click.DateTime(), help="In REMIT_TIME_ZONE.")
@click.option("--until", type=click.DateTime(), help="A date alone means its first moment.")
@click.option("--flagged", is_flag=True, help="Only overrides and grants to oneself.")
@json_option
def export(file: IO[bytes], kind: str | None, as_json: bool, **filters: Any) -> None:
    """Write entries to FILE, or else to standard output, oldest first."""
    boot()
    from django.utils.timezone import make_aware

    from apps.audit import reading

    name = str(getattr(file, "name", "<stdout>"))
    to_screen = name in ("-", "<stdout>")
    if as_json and to_screen and kind == "csv":
        raise Refused("With --json, name a file for the CSV.")
    kind = kind or ("json" if name.endswith(".json") or (as_json and to_screen) else "csv")
    filters |= {key: make_aware(value) for key, value in filters.items() if isinstance(value, datetime)}
    entries = reading.find(**filters)
    file.writelines(reading.export(entries, kind))
    if not to_screen:
        report(as_json, {"file": name, "format": kind}, f"Wrote {name}.")


@command.command()
@json_option
def mirror(as_json: bool) -> None:
    """Bring the Git mirror up to date now, and push it if it has a remote."""
    boot()
    from apps.changes.git import syncing
    from apps.changes.git.program import folder

    state = syncing.sync(wait=True)
    if state.error:
        raise Refused(state.error)
    data = {
        "folder": str(folder()),
        "revision": state.revision,
        "audit_entry": state.entry,
        "pushed": bool(state.pushed),
    }
    report(as_json, data, f"{folder()} holds revision {state.revision} and audit entry {state.entry}.")
