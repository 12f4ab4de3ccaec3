import click

from remit_site import supervisor
from remit_site.boot import boot


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
def command(port: int) -> None:
    """Run the web server, workers, scheduler and model service on 127.0.0.1, until Ctrl-C."""
    boot()
    from apps.accounts.models import User

    if not User.objects.exists():
        click.echo("There is no account yet. Add one with: remit user add NAME --admin", err=True)
    supervisor.run(port)
