"""A Celery broker in one SQLite file, so that an embedded install needs no Redis."""

import sqlite3
from functools import cached_property
from queue import Empty
from typing import Any

from django.conf import settings
from kombu.transport import virtual
from kombu.utils.json import dumps, loads


class Channel(virtual.Channel):
    @cached_property
    def _db(self) -> sqlite3.Connection:
        db = sqlite3.connect(settings.REMIT_BROKER_FILE, timeout=30, isolation_level=None, check_same_thread=False)
        # A message is only a wake-up and a sweep sends it again, so it need not survive a power cut.
        db.executescript(
            "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL;"
            "CREATE TABLE IF NOT EXISTS message (id INTEGER PRIMARY KEY, queue TEXT NOT NULL, payload TEXT NOT NULL);"
            "CREATE INDEX IF NOT EXISTS message_queue ON message (queue)"
        )
        return db

    def _put(self, queue: str, message: Any, **kwargs: Any) -> None:
        self._db.execute("INSERT INTO message (queue, payload) VALUES (?, ?)", (queue, dumps(message)))

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        # Reading first keeps an idle worker's polling from taking the write lock.
        found = self._db.execute("SELECT id, payload FROM message WHERE queue = ? ORDER BY id LIMIT 1", (queue,))
        for row in found.fetchall():
            if self._db.execute("DELETE FROM message WHERE id = ? AND payload = ?", row).rowcount:
                return loads(row[1])
        raise Empty

    def _size(self, queue: str) -> int:
        return int(self._db.execute("SELECT count(*) FROM message WHERE queue = ?", (queue,)).fetchall()[0][0])

    def _purge(self, queue: str) -> int:
        return self._db.execute("DELETE FROM message WHERE queue = ?", (queue,)).rowcount


class Transport(virtual.Transport):
    Channel = Channel
    polling_interval = 0.02
    driver_type = driver_name = "sqlite"
    connection_errors = (*virtual.Transport.connection_errors, sqlite3.OperationalError)  # type: ignore[assignment]
