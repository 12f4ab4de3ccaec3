import click

from remit_site import parts, supervisor
from remit_site.boot import start_django


@click.command()
@click.argument("part", type=click.Choice(["web", "sessions", "background", "scheduler", "models"]))
@click.option("--bind", default="127.0.0.1:8000", show_default=True, help="Where the web server listens.")
@click.option("--supervised", is_flag=True, hidden=True)
def command(part: str, bind: str, supervised: bool) -> None:
    """Run one part of Remit. Run `remit init` first, and after each upgrade."""
    if supervised:
        supervisor.follow_supervisor()
    start_django()
    if part == "web":
        parts.web(bind)
    else:
        getattr(parts, part)()
