"""Starts a large install, opens every page, makes the calls that write, and runs the commands and periodic jobs."""

import re
from contextlib import ExitStack
from functools import partial
from importlib import import_module
from importlib.util import find_spec

from celery import current_app
from django.conf import settings

from apps.accounts.actions import find_user, issue_token
from apps.changes.git import syncing
from benchmarks.rig import large_addresses, large_commands, large_history
from benchmarks.rig.large_writes import Writes, await_quiet
from benchmarks.rig.timing import PAGE, START
from benchmarks.rig.visitor import Visitor
from tests.fixtures.small_sites import SmallSite


def tour(table, install, actor, scratch):
    with ExitStack() as stack:
        site = stack.enter_context(SmallSite({"/": "<h1>Home</h1>", "/api/s1_c1": lambda asked: [asked]}))
        large_history.add_latest(actor, site.url)
        syncing.sync()
        table.add("remit up, until it serves", lambda: stack.enter_context(install.running()), START, once=True)
        if not table.wants("remit up, until it serves"):
            stack.enter_context(install.running())
        visitor = Visitor(install.url, issue_token(find_user("p0"), actor=actor))
        visitor.sign_in()
        visitor.post("search", system="s1", query="Are the models loaded?")
        visitor.get("/api/v1/changes")  # has the waiting change scored
        await_quiet()
        for addresses, target in ((large_addresses.addresses(), PAGE), (large_addresses.whole_reads(), None)):
            for address in addresses:
                table.add(re.sub(r"[0-9a-f-]{36}", "ID", address), partial(visitor.get, address), target)
        Writes(table, visitor, site.url).time_all()
        await_quiet()
        large_commands.time_commands(table, install, scratch, site.url)
        _time_periodic_jobs(table)
        if not table.only:
            print("\nRoutes that were not timed:", *visitor.not_visited(), sep="\n  ")


def _time_periodic_jobs(table):
    """With nothing to do, as they mostly run."""
    modules = [import_module(name) for app in settings.REMIT_APPS if find_spec(name := f"apps.{app}.tasks")]
    for job in (job for module in modules for job in module.SCHEDULE.values()):
        table.add(f"Every {job['schedule']:.0f} s: {job['task']}", current_app.tasks[job["task"]], None)
