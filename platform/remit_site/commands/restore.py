from pathlib import Path

import click

from remit.errors import Refused
from remit_site.boot import operator, start_django
from remit_site.commands.output import json_option, report


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--keys", type=click.Path(exists=True, dir_okay=False, path_type=Path), help="Left out: FILE.keys.")
@json_option
def command(file: Path, keys: Path | None, as_json: bool) -> None:
    """Load a backup into an empty install, on SQLite or PostgreSQL."""
    if not file.is_file():
        raise Refused(f"There is no file at {file}.")
    start_django()
    from remit_site.operations.backup import restore

    made_at = restore(file, actor=operator(), keys=keys)["made_at"]
    report(as_json, {"made_at": made_at}, f"Restored the backup of {made_at}.")
