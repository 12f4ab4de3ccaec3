"""Every page, API call and main command on one large install: `python -m benchmarks.large_install [--help]`.

The install is on SQLite. It has 200 systems, 5,000 controllers, 10,000 revisions, a million steps and a million
audit entries. Pages and calls are timed in this process, after one visit that warms its caches.
"""

import os
import tempfile
from pathlib import Path

import click

from benchmarks.rig.timing import Table, timed
from remit_site.boot import boot

LARGE = {"systems": 200, "revisions": 10_000, "steps": 1_000_000, "audit": 1_000_000}
SMALL = {"systems": 10, "revisions": 50, "steps": 2_000, "audit": 1_000}


def build(actor, systems, revisions, steps, audit):
    from django.db import connection, transaction

    from benchmarks.rig import large_history, large_traces

    connection.cursor().execute("PRAGMA cache_size = -1000000")
    in_bulk = transaction.atomic
    timed(f"Fill {audit:,} audit entries", in_bulk(lambda _: large_traces.add_audit_entries(audit)))
    timed("Add people", lambda _: large_traces.add_people(actor, systems))
    timed(f"Fill {revisions:,} revisions", lambda _: large_history.add_history(actor, systems, revisions))
    timed(f"Fill {steps:,} steps", in_bulk(lambda _: large_traces.add_sessions(steps, systems, revisions)))
    connection.close()  # the next connection has the product's own settings


@click.command()
@click.option("--small", is_flag=True, help="A small install, to compare times and query counts with.")
@click.option("--scale", type=(click.Choice(list(LARGE)), int), help="Multiplies one dimension: --scale steps 10.")
@click.option("--keep", type=click.Path(path_type=Path), help="Builds the install in this folder, or reuses it.")
@click.option("--only", default="", help="Times only the rows whose name holds this.")
@click.option("--repeats", type=click.IntRange(1), default=10, show_default=True, help="For each page and call.")
def main(small, scale, keep, only, repeats):
    sizes = dict(SMALL if small else LARGE)
    if scale:
        sizes[scale[0]] *= scale[1]
    with tempfile.TemporaryDirectory(prefix="remit-bench-") as scratch:
        home = (keep or Path(scratch)).absolute() / "-".join(map(str, sizes.values()))
        os.environ["REMIT_HOME"] = str(home)
        os.environ.pop("REMIT_DATABASE_URL", None)
        built = (home / "built").exists()
        if home.exists() and not built:
            raise click.ClickException(f"{home} was left half built. Remove it.")
        actor = boot()
        if not built:
            build(actor, **sizes)
            (home / "built").touch()
        from benchmarks.rig import large_tour

        table = Table(only)
        large_tour.time_requests(table, repeats)
        large_tour.time_commands(table, home, Path(scratch))
        print(table.summary())


if __name__ == "__main__":
    main()
