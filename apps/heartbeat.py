"""Shows that work on a claimed row goes on. It has a thread of its own, so that slow work is not taken for a crash."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django import db

logger = logging.getLogger(__name__)


@contextmanager
def beating(seconds: float, renew: Callable[[], object]) -> Iterator[None]:
    """Calls `renew` at this interval. A beat that the database misses does not stop the next."""
    over = threading.Event()

    def beat() -> None:
        while not over.wait(seconds):
            try:
                renew()
            except db.Error as error:
                logger.warning("A heartbeat did not reach the database: %s", error)
            finally:
                db.connections.close_all()

    threading.Thread(target=beat, name="heartbeat", daemon=True).start()
    try:
        yield
    finally:
        over.set()
