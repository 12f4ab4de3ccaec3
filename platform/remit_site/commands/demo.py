"""`remit demo`: everything that `remit up` runs, with the sample company."""

from functools import partial
from pathlib import Path

import click

from remit.errors import Refused
from remit_demo.company import Company
from remit_demo.staff import STAFF
from remit_site.boot import boot
from remit_site.commands.output import json_option, print_json
from remit_site.demo import folder

FIRST_TASKS = ("在 ERP 里查一下库存低于 10 的 SKU", "顺便看看 OA 的会议室")


@click.command()
@click.option("--port", type=click.IntRange(1, 65535), default=8000, show_default=True, help="Remit's own port.")
@json_option
def command(port: int, as_json: bool) -> None:
    """Run everything with the sample company, in a data folder of its own, until Ctrl-C or SIGTERM."""
    home = folder.enter()
    actor = boot()
    from remit_site import supervisor
    from remit_site.demo import accounts, addresses, history

    wishes = {system: wish for system, wish in addresses.wanted_ports().items() if wish != port}
    with folder.claim(home), Company(folder.passwords(home), wishes) as company:
        accounts.add_staff(company, actor=actor)
        addresses.follow(company.origins, actor=actor)
        history.connect(company.origins)
        supervisor.run(port, on_ready=partial(_open, f"http://127.0.0.1:{port}", home, company, as_json))


def _open(url: str, home: Path, company: Company, as_json: bool) -> None:
    """Indexing waits until now, so that it uses the model service and loads no second copy of the models."""
    from remit_site.demo import history

    if not history.is_complete():
        click.echo("First start: indexing the manuals. The search models are downloaded if need be.", err=True)
        try:
            history.complete()
        except Refused as refusal:
            click.echo(f"Error: the demo is only partly set up, and resumes at its next start. {refusal}", err=True)
    if as_json:
        print_json({"url": url, "home": home, "systems": company.origins, "logins": company.passwords})
    else:
        click.echo(_welcome(url, home, company))


def _welcome(url: str, home: Path, company: Company) -> str:
    lines = [
        f"\nRemit is at {url}\n",
        *(f"  {system.upper():<4} {origin}" for system, origin in company.origins.items()),
        f"  Data {home}\n",
        f"  {'Account':<20}{'Password':<18}Who",
        *(f"  {name:<20}{company.passwords[name]:<18}{job.title}" for name, job in STAFF.items()),
        "\nThe same logins work in the three systems. Sign in as editor to see what each change did,",
        "or as warehouse_clerk and ask, one after the other:\n",
        *(f"  {task}" for task in FIRST_TASKS),
        "\nCtrl-C stops everything.",
    ]
    return "\n".join(lines)
