import threading

from django.db import OperationalError

from apps.heartbeat import beating


def test_a_beat_that_the_database_misses_does_not_stop_the_next(caplog):
    outages, renewed = [OperationalError("The database is restarting.")], threading.Event()

    def renew():
        if outages:
            raise outages.pop()
        renewed.set()

    with beating(0.01, renew):
        assert renewed.wait(30)

    assert "The database is restarting." in caplog.text
