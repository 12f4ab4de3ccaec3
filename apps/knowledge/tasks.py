import logging

from celery import shared_task

from apps.knowledge import indexes, jobs, model_service, upkeep
from remit.errors import Unavailable

log = logging.getLogger(__name__)

SCHEDULE = {
    "knowledge-sweep": {"task": "apps.knowledge.tasks.sweep", "schedule": 30},
    "knowledge-indexes": {"task": "apps.knowledge.tasks.level_indexes", "schedule": 300},
    "knowledge-purge": {"task": "apps.knowledge.tasks.purge", "schedule": 24 * 3600},
}


@shared_task
def index_batch(batch_id: int) -> None:
    jobs.run_queued(batch_id)


@shared_task
def sweep() -> None:
    for batch_id in upkeep.dropped_batches():
        index_batch.delay(batch_id)


@shared_task
def level_indexes() -> None:
    try:
        for version in indexes.latest_versions():
            indexes.level_index(version, model_service.models())
    except Unavailable as error:
        log.warning("The indexes could not be checked: %s", error)


@shared_task
def purge() -> None:
    upkeep.purge()
