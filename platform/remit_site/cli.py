"""The `remit` command. A subcommand's module is imported only when it runs, so that `--help` is quick."""

from importlib import import_module
from typing import Any

import click

from remit.errors import Refused

COMMANDS = {
    "init": "Create or upgrade the data folder.",
    "up": "Run the web server, workers, scheduler and model service.",
    "demo": "Run everything with the sample company.",
    "user": "Add and change accounts.",
    "secret": "Store secrets and rotate their key.",
    "login": "Sign in to a system by hand, and save the browser's state.",
    "config": "Check, import and export the configuration.",
    "controller": "Import, scaffold and test controllers.",
    "kb": "Add, search and remove documents.",
    "run": "Run one session in the terminal.",
    "eval": "Score the live revision.",
    "audit": "Check and export the audit log.",
    "doctor": "Say what is missing or broken, and how to mend it.",
    "backup": "Write everything to one file.",
    "restore": "Load a backup into an empty install.",
    "serve": "Run one part of Remit, as a production host does.",
}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"remit_site.commands.{cmd_name}").command if cmd_name in COMMANDS else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except Refused as refusal:
            from remit_site.commands.output import report_refusal

            report_refusal(ctx, refusal)
            ctx.exit(1)


@click.command(cls=Commands)
@click.version_option(package_name="remit")
def main() -> None:
    """Remit governs browser agents. REMIT_HOME names the data folder (default: ~/.remit)."""
