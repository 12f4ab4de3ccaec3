from celery import shared_task

from apps.audit import stretches

SCHEDULE = {"audit.sum_up": {"task": "audit.sum_up", "schedule": 60, "options": {"expire_seconds": 60}}}


@shared_task(name="audit.sum_up")
def sum_up() -> None:
    if not stretches.catch_up(most=200):
        sum_up.delay()
