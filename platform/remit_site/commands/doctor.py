import click

from remit_site.boot import start_django
from remit_site.commands.output import json_option, print_json

_COLOURS = {"ok": "green", "todo": "yellow", "failed": "red"}


@click.command()
@json_option
def command(as_json: bool) -> None:
    """Say what is missing or broken, and how to mend it."""
    start_django()
    from remit_site.operations.doctor import examine

    findings = []
    for finding in examine():
        findings.append(finding)
        if not as_json:
            status = click.style(f"{finding.status:6}", fg=_COLOURS[finding.status])
            click.echo(f"{status} {finding.check}: {finding.detail} {finding.remedy}".rstrip())
    if as_json:
        print_json({"checks": [finding._asdict() for finding in findings]})
    if any(finding.status == "failed" for finding in findings):
        raise click.exceptions.Exit(1)
