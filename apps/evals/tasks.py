"""Wake-ups. None carries a job: each takes the next row that is due, then queues itself behind other work."""

from celery import shared_task
from django.utils import timezone

from apps.evals import inquiries, jobs, memos, notices, queueing, schedule, working
from apps.evals.models import Inquiry, Notice, Run, Trial

SCHEDULE = {
    "evals.sweep": {"task": "apps.evals.tasks.sweep", "schedule": 20.0},
    "evals.forget": {"task": "apps.evals.tasks.forget", "schedule": 24 * 3600.0},
}


@shared_task
def score() -> None:
    if working.score_next(jobs.due(Run.objects.all())):
        jobs.wake("score")


@shared_task
def try_case() -> None:
    if working.has_room() and working.try_next(jobs.due(Trial.objects.all())):
        jobs.wake("try_case")


@shared_task
def inquire() -> None:
    if inquiry := jobs.claim(jobs.due(Inquiry.objects.all())):
        jobs.perform(inquiry, inquiries.investigate)


@shared_task
def notify() -> None:
    while notice := jobs.claim(jobs.due(Notice.objects.all())):
        jobs.perform(notice, notices.deliver)


@shared_task
def sweep() -> None:
    """Makes up for dead workers and lost messages, and keeps the weekly schedule."""
    schedule.catch_up(timezone.now())
    queueing.catch_up()
    for model, task in ((Trial, "try_case"), (Run, "score"), (Inquiry, "inquire"), (Notice, "notify")):
        jobs.revive(model.objects.all())
        if jobs.due(model.objects.all()).exists():
            jobs.wake(task)
    working.gather_finished()


@shared_task
def forget() -> None:
    memos.forget_old()
