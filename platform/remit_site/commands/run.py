import sys
from contextlib import redirect_stdout

import click

from remit_site.boot import boot
from remit_site.commands.output import json_option, print_json


@click.command()
@click.argument("task")
@click.option("--url", default="", help="The page to start on. Left out, the task chooses the system.")
@click.option("--as", "name", required=True, metavar="NAME", help="The account whose roles and logins are used.")
@json_option
def command(task: str, url: str, name: str, as_json: bool) -> None:
    """Run one session in the terminal.

    The answer goes to standard output; steps and questions go to standard error. Without a terminal,
    every question counts as refused. The exit status is 1 unless the task was answered.
    """
    actor = boot()
    from apps.accounts.actions import find_user
    from apps.audit.log import record
    from apps.runs.api.serializers import SessionSerializer
    from apps.runs.models import Outcome
    from apps.runs.terminal import printable, run_here

    user = find_user(name)
    record("session.run_as", actor=actor, subject=f"person:{user.username}")
    with redirect_stdout(sys.stderr):  # a plugin may print
        session = run_here(user, task, url)
    document = SessionSerializer(session).data
    if as_json:
        print_json(document)
    else:
        click.echo(printable(document["answer"]))
    sys.exit(0 if session.outcome == Outcome.ANSWERED else 1)
