"""A Chromium process and its private folder. Nothing here needs an event loop, so one can be started ahead."""

import fcntl
import json
import os
import shutil
import signal
import socket
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

from remit.agent.browser import switches
from remit.agent.browser.certificate import write_certificate
from remit.agent.ports import Failed
from remit.language import gettext as _

_PREFIX = "remit-browser-"
_NAMES = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
)
# Chromium takes the guard's line as descriptors 3 and 4. The shell outlives a killed parent, and tidies up.
_SHELL = '"$@" 3<&0 4<&0 </dev/null; rm -rf "$0"'
_spares: list["Chromium"] = []


class Chromium:
    """It can reach nothing until someone serves its two proxy sockets."""

    def __init__(self, executable: str, *, headless: bool = True) -> None:
        self.executable = executable
        self.folder, self._lock = _locked_folder()
        self.profile, self.certificate = self.folder / "profile", self.folder / "proxy.pem"
        (self.profile / "Default").mkdir(parents=True)
        (self.profile / "Default" / "Preferences").write_text(json.dumps(switches.PREFERENCES))
        self.web, self.websockets = (socket.create_server(("127.0.0.1", 0)) for _each in range(2))
        ports = self.web.getsockname()[1], self.websockets.getsockname()[1]
        arguments = switches.arguments(self.profile, *ports, write_certificate(self.certificate), headless=headless)
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115 - closed by discard()
        self.line, theirs = socket.socketpair()
        with theirs:
            self.process = subprocess.Popen(
                ["/bin/sh", "-c", _SHELL, str(self.folder), executable, *arguments],
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=self._errors,
                env=switches.environment(self.folder),
                start_new_session=True,
            )

    def last_words(self) -> str:
        self._errors.seek(0)
        return self._errors.read()[-400:].decode(errors="replace").strip()

    def kill(self) -> None:
        if self.process.returncode is None:
            with suppress(ProcessLookupError, PermissionError):  # macOS answers the latter for a group that is gone
                os.killpg(self.process.pid, signal.SIGKILL)

    def discard(self) -> None:
        self.kill()
        self.process.wait()
        for opened in (self.line, self.web, self.websockets, self._errors):
            opened.close()
        shutil.rmtree(self.folder, ignore_errors=True)
        os.close(self._lock)


def take(executable: str | None, *, headless: bool = True) -> Chromium:
    """The Chromium that was started ahead, or else a new one."""
    path = find(executable)
    with suppress(IndexError):
        while headless:
            spare = _spares.pop()
            if spare.executable == path and spare.process.poll() is None:
                return spare
            spare.discard()
    return Chromium(path, headless=headless)


def start_ahead(executable: str | None = None) -> None:
    """Keeps one unused Chromium ready for this process's next session. Call it after forking, not before."""
    if not _spares:
        _spares.append(Chromium(find(executable)))


def find(executable: str | None) -> str:
    for name in [executable] if executable else _NAMES:
        if path := shutil.which(name):
            return path
    raise Failed(_("Chromium was not found. Install it, or set REMIT_CHROMIUM to its path."))


def sweep() -> None:
    """Removes the folders whose owners died together with their browsers, as in a power cut."""
    for folder in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*"):
        with suppress(OSError):
            lock = _lock(folder)
            shutil.rmtree(folder, ignore_errors=True)
            os.close(lock)


def _locked_folder() -> tuple[Path, int]:
    """It takes its name only once it is locked, so that no sweep finds it unowned."""
    sweep()
    unnamed = Path(tempfile.mkdtemp(prefix=""))
    lock = _lock(unnamed)
    return unnamed.rename(unnamed.with_name(_PREFIX + unnamed.name)), lock


def _lock(folder: Path) -> int:
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:
        os.close(descriptor)
        raise
    return descriptor
