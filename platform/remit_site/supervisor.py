"""Runs every part of Remit on this machine, and restarts one that dies."""

import os
import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from http.client import HTTPConnection

import click
from django.conf import settings
from filelock import FileLock, Timeout

from remit.errors import Refused

_HOST = "127.0.0.1"
_BEHIND_THE_WEB = ("sessions", "background", "scheduler")
_GRACE_SECONDS = 6
_RESTART_SECONDS = 5


def run(port: int, on_ready: Callable[[], None] | None = None) -> None:
    """Blocks until Ctrl-C or SIGTERM. `on_ready` is called in a thread once the web server answers."""
    lock = FileLock(settings.REMIT_HOME / "up.lock", blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise Refused(f"Remit is already running on {settings.REMIT_HOME}, at {settings.REMIT_URL}.") from None
    with _listen(port) as listener:
        address = f"http://{_HOST}:{listener.getsockname()[1]}"
        (settings.REMIT_HOME / "address").write_text(address)
        Supervisor(listener).run(on_ready or (lambda: click.echo(f"Remit is at {address}  (Ctrl-C stops it)")))
    lock.release()


class Supervisor:
    def __init__(self, listener: socket.socket) -> None:
        self._listener = listener
        self._children: dict[str, tuple[subprocess.Popen[bytes], float]] = {}
        self._stopping = threading.Event()

    def run(self, on_ready: Callable[[], None]) -> None:
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            signal.signal(number, lambda *_: self._stopping.set())
        from apps.knowledge.model_service import address as models_address

        try:
            if not settings.REMIT_MODELS_URL:
                settings.REMIT_MODELS_URL = os.environ["REMIT_MODELS_URL"] = models_address()
                self._start("models")
            self._start("web")  # ahead of the workers, so that it has a processor to itself while it loads
            if self._await_web():
                for part in _BEHIND_THE_WEB:
                    self._start(part)
                threading.Thread(target=on_ready, daemon=True).start()
            while not self._stopping.wait(0.5):
                self._revive()
        finally:
            self._stop()

    def _start(self, part: str) -> None:
        command = [sys.executable, "-P", "-m", "remit_site", "serve", part, "--supervised"]
        shared = [self._listener.fileno()] if part == "web" else []
        command += [f"--bind=fd://{fd}" for fd in shared]
        child = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=sys.stderr, pass_fds=shared, start_new_session=True
        )
        self._children[part] = (child, time.monotonic())

    def _await_web(self) -> bool:
        while not self._stopping.is_set():
            if self._children["web"][0].poll() is not None:
                raise Refused("The web server did not start. Its error is above.")
            host, port = self._listener.getsockname()
            connection = HTTPConnection(host, port, timeout=1)
            with suppress(OSError):
                connection.request("GET", "/healthz")
                connection.getresponse().close()
                return True
        return False

    def _revive(self) -> None:
        for part, (child, started) in list(self._children.items()):
            if child.poll() is not None and time.monotonic() - started > _RESTART_SECONDS:
                click.echo(f"The {part} process ended with status {child.returncode}. Starting it again.", err=True)
                _kill_group(child)
                self._start(part)

    def _stop(self) -> None:
        children = [child for child, _started in self._children.values()]
        for child in children:
            child.terminate()
        deadline = time.monotonic() + _GRACE_SECONDS
        for child in children:
            with suppress(subprocess.TimeoutExpired):
                child.wait(max(deadline - time.monotonic(), 0))
            _kill_group(child)


def follow_supervisor() -> None:
    """Ends this part, and all that it started, if the supervisor is killed: its standard input then closes."""

    def watch(pipe: int) -> None:
        os.read(pipe, 1)
        os.killpg(0, signal.SIGKILL)

    threading.Thread(target=watch, args=[os.dup(0)], daemon=True).start()


def _kill_group(child: subprocess.Popen[bytes]) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(child.pid, signal.SIGKILL)
    child.wait()


def _listen(port: int) -> socket.socket:
    try:
        return socket.create_server((_HOST, port), backlog=2048)
    except OSError as error:
        raise Refused(
            f"Cannot listen on port {port}: {os.strerror(error.errno or 0)}. Choose another with --port."
        ) from None
