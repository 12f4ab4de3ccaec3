"""Every page, call, command and periodic job on one large install: `python -m benchmarks.large_install [--help]`.

Pages and calls are timed over HTTP against a running `remit up`, whose workers score and mirror each save meanwhile.
"""

import multiprocessing
import os
import shutil
import tempfile
from contextlib import ExitStack
from pathlib import Path

import click

from benchmarks.rig.timing import Table, timed
from remit_site.boot import boot
from tests.fixtures.servers import Postgres, Redis
from tests.fixtures.stack import Install

LARGE = {"systems": 200, "revisions": 10_000, "steps": 1_000_000, "audit": 1_000_000, "passages": 100_000}
SMALL = {"systems": 10, "revisions": 50, "steps": 2_000, "audit": 1_000, "passages": 100}


def build(home, systems, revisions, steps, audit, passages):
    os.environ["REMIT_HOME"] = str(home)
    actor = boot()
    from django.db import connection, transaction

    from apps.changes.git import syncing
    from benchmarks.rig import large_history, large_traces, made_up_text

    connection.cursor().execute("PRAGMA cache_size = -1000000")
    in_bulk = transaction.atomic
    timed(f"Fill {audit:,} audit entries", in_bulk(lambda _: large_traces.add_audit_entries(audit)))
    timed("Add people", lambda _: large_traces.add_people(actor, systems))
    texts = made_up_text.passages(passages)
    timed(f"Take in {passages:,} passages", lambda _: made_up_text.take_in(large_history.COLLECTION, texts, actor))
    timed(f"Fill {revisions:,} revisions", lambda _: large_history.add_history(actor, systems, revisions))
    timed(f"Fill {steps:,} steps", in_bulk(lambda _: large_traces.add_sessions(steps, systems, revisions)))
    timed("Mirror it in Git", lambda _: syncing.sync())
    connection.close()
    (home / "built").touch()


def move_to_postgres(install, stack):
    """By a backup and a restore, as the manual says. The indexes and the Git mirror are kept."""
    backup = install.home.with_name("moving.zip")
    timed("remit backup", lambda _: install.cli("backup", backup))
    servers = {"REMIT_DATABASE_URL": Postgres(), "REMIT_BROKER_URL": Redis()}
    install.env |= {name: stack.enter_context(server).url for name, server in servers.items()}
    timed("remit restore, into PostgreSQL", lambda _: install.cli("restore", backup))
    backup.unlink()


@click.command()
@click.option("--small", is_flag=True, help="A small install, to compare with.")
@click.option("--scale", type=(click.Choice(list(LARGE)), int), help="Multiplies one dimension: --scale steps 10.")
@click.option("--postgres", is_flag=True, help="On PostgreSQL and Redis.")
@click.option("--keep", type=click.Path(path_type=Path), help="Keeps what it builds in this folder, for the next run.")
@click.option("--only", default="", help="Times only the rows whose name this regular expression finds.")
@click.option("--repeats", type=click.IntRange(1), default=20, show_default=True, help="For each page and call.")
def main(small, scale, postgres, keep, only, repeats):
    sizes = dict(SMALL if small else LARGE)
    if scale:
        sizes[scale[0]] *= scale[1]
    os.environ.pop("REMIT_DATABASE_URL", None)
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="remit-bench-")))
        built = (keep or scratch).absolute() / "-".join(map(str, sizes.values()))
        if not built.exists():
            builder = multiprocessing.Process(target=build, args=[built], kwargs=sizes)
            builder.start()
            builder.join()
        if not (built / "built").exists():
            raise click.ClickException(f"{built} was left half built. Remove it.")
        install = Install(shutil.copytree(built, scratch / "home") if keep else built)
        if postgres:
            move_to_postgres(install, stack)
        os.environ.update(install.env)
        actor = boot()
        from benchmarks.rig import large_tour

        table = Table(only, repeats)
        large_tour.tour(table, install, actor, scratch)
        print(table.summary())


if __name__ == "__main__":
    main()
