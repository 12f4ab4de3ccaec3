"""The demo's own data folder, and the passwords that come from it."""

import base64
import hmac
import os
from contextlib import AbstractContextManager
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from remit.errors import Conflict
from remit_demo.staff import STAFF
from remit_site.home import data_folder, private_key

_KEY = "demo.key"
# Any other setting may name a real install's database, broker, search server or repository.
_HARMLESS = (
    "REMIT_CHROMIUM",
    "REMIT_DEBUG",
    "REMIT_EMBEDDING_MODEL",
    "REMIT_LANGUAGE",
    "REMIT_LOG_LEVEL",
    "REMIT_MAX_",
    "REMIT_RERANK_MODEL",
    "REMIT_TIME_ZONE",
)


def enter() -> Path:
    """Points this process and its children at the demo's folder. Call it before Django starts."""
    home = data_folder()
    if not (home / _KEY).exists():
        home /= "demo"
    for name in [name for name in os.environ if name.startswith("REMIT_") and not name.startswith(_HARMLESS)]:
        del os.environ[name]
    os.environ["REMIT_HOME"] = str(home)
    return home


def claim(home: Path) -> AbstractContextManager[BaseFileLock]:
    """A second demo would find the systems' ports taken, and point the first one's configuration away from them."""
    try:
        return FileLock(home / "demo.lock").acquire(blocking=False)
    except Timeout:
        raise Conflict(f"The demo in {home} is already running. Stop it, or set another REMIT_HOME.") from None


def passwords(home: Path) -> dict[str, str]:
    """Derived from a random key in the folder, so that they can be shown at every start."""
    key = private_key(home / _KEY).encode()
    return {name: base64.b32encode(hmac.digest(key, name.encode(), "sha256"))[:16].decode().lower() for name in STAFF}
