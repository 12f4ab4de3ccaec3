"""Wake-ups. The database says what is left to do, so a lost message costs only the wait for the next sweep."""

from celery import shared_task

from apps.changes import gradual, turns
from apps.changes.git import syncing

SCHEDULE = {
    "changes.mirror": {"task": "changes.mirror", "schedule": 60, "options": {"expire_seconds": 60}},
    "changes.examine": {"task": "changes.examine", "schedule": 60, "options": {"expire_seconds": 60}},
    "changes.watch": {"task": "changes.watch", "schedule": 30, "options": {"expire_seconds": 60}},
}


@shared_task(name="changes.mirror")
def mirror() -> None:
    syncing.sync()


@shared_task(name="changes.examine")
def examine() -> None:
    if not turns.catch_up(most=100):
        examine.delay()


@shared_task(name="changes.watch")
def watch() -> None:
    gradual.watch()
