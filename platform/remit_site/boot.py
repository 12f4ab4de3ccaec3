"""Starts Django for a command."""

import getpass
import os
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from apps.audit.actor import Actor


def start_django() -> None:
    import django

    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "remit_site.settings")
    django.setup()


def boot() -> "Actor":
    """Opens the data folder, creating or upgrading it if need be. Whoever can open it acts as an administrator."""
    start_django()
    from apps.audit.actor import Actor

    _migrate()
    return Actor(f"cli:{getpass.getuser()}", administrator=True)


def _migrate() -> None:
    from django.conf import settings
    from django.core.management import call_command
    from django.db import connection
    from django.db.migrations.executor import MigrationExecutor
    from filelock import FileLock

    with FileLock(settings.REMIT_HOME / "upgrade.lock"):
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", interactive=False, verbosity=0, skip_checks=True)
