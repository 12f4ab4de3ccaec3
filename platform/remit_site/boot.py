"""Starts Django for a command."""

import atexit
import gc
import getpass
import os
from typing import TYPE_CHECKING

from remit.errors import Refused, Unavailable

if TYPE_CHECKING:
    from apps.audit.actor import Actor


def start_django() -> None:
    import django

    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "remit_site.settings")
    try:
        django.setup()
    except OSError as error:
        raise Refused(
            f"Cannot use {error.filename}: {error.strerror}. REMIT_HOME must name a writable folder."
        ) from None


def boot() -> "Actor":
    """Opens the data folder, creating or upgrading it if need be."""
    collect_less_often()
    start_django()
    upgrade()
    return operator()


def collect_less_often() -> None:
    """A large configuration is a million lasting objects, and each full collection walks them all for 300 ms."""
    gc.set_threshold(20_000, 20, 20)
    atexit.register(gc.freeze)  # or Python would collect several times more on its way out


def operator() -> "Actor":
    """Whoever can open the data folder acts as an administrator, under their name on this machine."""
    from apps.audit.actor import Actor

    return Actor(f"cli:{getpass.getuser()}", administrator=True)


def upgrade() -> None:
    from django.conf import settings
    from django.core.management import call_command
    from filelock import FileLock

    with FileLock(settings.REMIT_HOME / "upgrade.lock"):
        if pending_migrations():
            call_command("migrate", interactive=False, verbosity=0, skip_checks=True)


def pending_migrations() -> bool:
    from django.conf import settings
    from django.db import DatabaseError, connection
    from django.db.migrations.loader import MigrationLoader

    try:
        loader = MigrationLoader(connection)
    except DatabaseError as error:
        raise Unavailable(f"The database cannot be opened: {error}") from None
    applied, known = set(loader.applied_migrations), set(loader.graph.nodes)
    if any(app in settings.REMIT_APPS for app, _name in applied - set(loader.disk_migrations)):
        raise Refused("A newer Remit has upgraded this data. Upgrade Remit to open it.")
    return bool(known - applied)
