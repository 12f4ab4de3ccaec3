import click

from remit_site.boot import boot
from remit_site.commands.output import json_option, report
from remit_site.home import data_folder


@click.command()
@json_option
def command(as_json: bool) -> None:
    """Create or upgrade the data folder."""
    boot()
    report(as_json, {"home": data_folder()}, f"The data folder is ready: {data_folder()}")
