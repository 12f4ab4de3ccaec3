"""The long-running parts of Remit. Each blocks until it is told to stop."""

import gc
import os
import threading
import time
import warnings
from contextlib import suppress
from typing import Any

from celery.exceptions import SecurityWarning
from celery.signals import worker_ready
from django.conf import settings

from remit_site.boot import collect_less_often


def web(bind: str) -> None:
    from django.core.wsgi import get_wsgi_application
    from django.urls import get_resolver
    from gunicorn.app.base import BaseApplication

    options = {
        "bind": bind,
        "workers": settings.REMIT_WEB_WORKERS,
        "worker_class": "gthread",
        "threads": 8,
        "preload_app": True,
        "graceful_timeout": 3,
        "timeout": 120,
        "loglevel": "warning",
        "control_socket_disable": True,
    }

    class Server(BaseApplication):
        def load_config(self) -> None:
            for name, value in options.items():
                self.cfg.set(name, value)

        def load(self) -> Any:
            application = get_wsgi_application()
            get_resolver().resolve("/healthz")  # imports every view now, not during someone's first request
            _share_memory()
            return application

    collect_less_often()
    Server().run()


def sessions() -> None:
    from remit.agent.navigator import preload

    preload()
    _work("sessions", settings.REMIT_SESSION_WORKERS)


def background() -> None:
    os.nice(10)  # pages and sessions come first
    _work("background", settings.REMIT_BACKGROUND_WORKERS)


def scheduler() -> None:
    from remit_site.celery import app

    _show_life("scheduler")
    app.start(["--quiet", "beat", "--loglevel", settings.LOGGING["root"]["level"]])


def models() -> None:
    from apps.knowledge.model_service import serve

    serve()


def _work(queue: str, processes: int) -> None:
    from remit_site.celery import app

    warnings.simplefilter("ignore", SecurityWarning)  # about root and pickled messages, and ours are JSON
    app.loader.import_default_modules()
    worker_ready.connect(lambda **details: _show_life(queue), weak=False)
    _share_memory()
    arguments = ["--queues", queue, "--concurrency", str(processes), "--hostname", f"{queue}@%h"]
    app.start(["--quiet", "worker", *arguments, "--without-gossip", "--without-mingle", "--without-heartbeat"])


def _show_life(part: str) -> None:
    """A part with no port to probe touches a file instead, for a container's health check."""

    def touch() -> None:
        while True:
            (settings.REMIT_HOME / f"alive-{part}").touch()
            time.sleep(15)

    threading.Thread(target=touch, daemon=True).start()


def _share_memory() -> None:
    """Before forking. The configuration is read once for all children, and the collector is kept from copying it."""
    from django.db import DatabaseError, connections

    from apps.registry import serving

    with suppress(DatabaseError):  # each child reads it when it can
        for revision in (serving.live_revision(), serving.draft_revision()):
            serving.policy_of(revision)
    connections.close_all()
    gc.freeze()
