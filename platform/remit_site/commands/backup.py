from pathlib import Path

import click

from remit_site.boot import boot
from remit_site.commands.output import json_option, report


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@json_option
def command(file: Path, as_json: bool) -> None:
    """Write the database and stored files to FILE, a zip. Remit may keep running."""
    actor = boot()
    from remit_site.operations.backup import back_up, keys_file_of

    manifest = back_up(file, actor=actor)
    keys = keys_file_of(file) if keys_file_of(file).exists() else None
    where = f"{keys}. Store that apart from the backup" if keys else "REMIT_ENCRYPTION_KEYS"
    done = {"file": file, "keys": keys, "made_at": manifest["made_at"]}
    report(as_json, done, f"Wrote {file}. Restoring needs the encryption keys in {where}.")
