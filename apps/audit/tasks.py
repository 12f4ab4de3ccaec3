from celery import shared_task

from apps.audit import vocabulary

SCHEDULE = {"audit.list_words": {"task": "audit.list_words", "schedule": 60, "options": {"expire_seconds": 60}}}


@shared_task(name="audit.list_words")
def list_words() -> None:
    if not vocabulary.catch_up(most=200):
        list_words.delay()
