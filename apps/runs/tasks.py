import asyncio
import mmap
from typing import Any

from celery import shared_task
from celery.signals import worker_shutting_down

from apps.runs import retention, sweep
from apps.runs.worker.shift import Shift

SCHEDULE = {
    "sweep-sessions": {"task": "runs.sweep", "schedule": 10, "options": {"expire_seconds": 60}},
    "delete-old-traces": {"task": "runs.delete_expired", "schedule": 3600},
}

_closing = mmap.mmap(-1, 1)  # one byte that the worker shares with the processes that it forks


@worker_shutting_down.connect
def _close_shifts(**kwargs: Any) -> None:
    _closing[0] = 1


@shared_task(name="runs.serve", queue="sessions")
def serve() -> None:
    asyncio.run(Shift(closing=lambda: bool(_closing[0])).serve())


@shared_task(name="runs.sweep")
def sweep_sessions() -> None:
    sweep.sweep()


@shared_task(name="runs.delete_expired")
def delete_expired() -> None:
    retention.delete_expired()
