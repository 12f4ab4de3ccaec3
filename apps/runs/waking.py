"""Wakes a worker. The message carries nothing: whoever gets it claims the oldest queued row, if there is one."""

import logging

from celery import current_app

logger = logging.getLogger(__name__)


def wake(times: int = 1) -> None:
    """A broker that is down is no error, because the sweep wakes a worker again for each row that stays queued."""
    try:
        with current_app.pool.acquire(block=True) as connection:
            connection.ensure_connection(max_retries=0)
            for _ in range(times):
                current_app.send_task("runs.serve", queue="sessions", connection=connection, retry=False, expires=600)
    except Exception as error:  # each transport has its own
        logger.warning("No worker could be woken, so sessions stay queued until the broker is back: %s", error)
