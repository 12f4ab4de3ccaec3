"""Runs the git program on the mirror."""

import os
import re
import subprocess
from pathlib import Path
from typing import IO

from django.conf import settings
from django.utils.translation import gettext as _

from remit.errors import Unavailable
from remit.text import storable

_CREDENTIALS = re.compile(r"(?<=://)\S*@")
_KEPT = ("GIT_SSH", "GIT_SSL", "GIT_ASKPASS", "GIT_CONFIG_GLOBAL")  # the rest could point at another repository


def folder() -> Path:
    return Path(settings.REMIT_GIT_FOLDER)


def exists() -> bool:
    return (folder() / "refs").exists()


def create() -> None:
    if not exists():
        git("init", "--bare", "--quiet", "--initial-branch=main", "--template=", "--object-format=sha1")


def git(*arguments: str, given: IO[bytes] | None = None) -> str:
    limit = settings.REMIT_GIT_TIMEOUT if arguments[0] in ("push", "fetch") else None
    command = ["git", "--git-dir", str(folder()), *arguments]
    try:
        done = subprocess.run(
            command, stdin=given or subprocess.DEVNULL, capture_output=True, env=_environment(), timeout=limit
        )
    except subprocess.TimeoutExpired:
        raise Unavailable(_("The Git remote did not answer in {seconds} seconds.").format(seconds=limit)) from None
    except OSError as error:
        raise Unavailable(_("The git program cannot be run: {error}").format(error=error.strerror)) from None
    if done.returncode:
        raise Unavailable(without_credentials(done.stderr.decode(errors="replace")).strip()[:1000] or "git failed")
    return done.stdout.decode(errors="replace")


def has(ref: str) -> bool:
    return exists() and bool(git("for-each-ref", ref))


def message_of(ref: str) -> str:
    return git("cat-file", "commit", ref).partition("\n\n")[2]


def fetch(branch: str) -> str:
    """The name under which the remote's branch now stands here, if the remote has it."""
    git("fetch", "--quiet", "--no-tags", "--prune", "origin", f"+refs/heads/{branch}*:refs/remotes/origin/{branch}*")
    return f"refs/remotes/origin/{branch}"


def without_credentials(text: str) -> str:
    return storable(_CREDENTIALS.sub("", text))


def _environment() -> dict[str, str]:
    """The remote is given here, because its address may hold a password: no file or command line shows it."""
    options = {
        "remote.origin.url": settings.REMIT_GIT_REMOTE,
        "core.hooksPath": os.devnull,
        "gc.auto": "500",
        "gc.autoDetach": "false",
    }
    variables = {name: value for name, value in os.environ.items() if name[:4] != "GIT_" or name.startswith(_KEPT)}
    for place, (key, value) in enumerate(options.items()):
        variables |= {f"GIT_CONFIG_KEY_{place}": key, f"GIT_CONFIG_VALUE_{place}": value}
    return variables | {"GIT_CONFIG_COUNT": str(len(options)), "GIT_TERMINAL_PROMPT": "0"}
