"""Serves the models, and finds them for any process that needs them."""

import hashlib
import logging
import socket
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path
from threading import Thread
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from django.conf import settings
from django.utils.translation import gettext as _

from remit.errors import Refused, Unavailable

if TYPE_CHECKING:
    from remit.knowledge.models.local import LocalModels
    from remit.knowledge.ports import Models

log = logging.getLogger(__name__)
_MAX_SOCKET_PATH = 100


def address() -> str:
    """Where the service is. A process that has this as REMIT_MODELS_URL never loads the models itself."""
    return settings.REMIT_MODELS_URL or f"unix:{_own_socket()}"


def models() -> "Models":
    """Those of the service, if one is configured or running. A lone command loads its own, when it first uses them."""
    served = settings.REMIT_MODELS_URL or _is_listening(_own_socket())
    return _models(address() if served else "", settings.REMIT_EMBEDDING_MODEL, settings.REMIT_RERANK_MODEL)


def serve() -> None:
    """Blocks. It listens at once, and a call that comes before its model is loaded waits for it."""
    import uvicorn

    from remit.knowledge.models.local import LocalModels
    from remit.knowledge.models.remembering import RememberingModels
    from remit.knowledge.models.service import application

    listen = _listening_at(settings.REMIT_MODELS_BIND or address())
    local = LocalModels(settings.REMIT_EMBEDDING_MODEL, settings.REMIT_RERANK_MODEL)
    Thread(target=_load, args=[local], daemon=True).start()
    service = application(RememberingModels(local), settings.REMIT_MODELS_TOKEN)
    with suppress(KeyboardInterrupt):
        uvicorn.run(service, log_config=None, access_log=False, timeout_graceful_shutdown=1, **listen)


@cache
def _models(at: str, name: str, reranker: str) -> "Models":
    from remit.knowledge.models.client import ServedModels
    from remit.knowledge.models.local import LocalModels
    from remit.knowledge.models.remembering import RememberingModels

    held = ServedModels(at, name, reranker, settings.REMIT_MODELS_TOKEN) if at else LocalModels(name, reranker)
    return RememberingModels(held)


def _load(local: "LocalModels") -> None:
    try:
        local.load()
    except Unavailable as error:
        log.error("%s The next call will try again.", error)


def _listening_at(bind: str) -> dict[str, Any]:
    if bind.startswith("unix:"):
        return {"uds": bind.removeprefix("unix:")}
    url = urlsplit(bind if "//" in bind else f"//{bind}")
    if url.hostname not in ("127.0.0.1", "localhost", "::1") and not settings.REMIT_MODELS_TOKEN:
        raise Refused(_("Set REMIT_MODELS_TOKEN before serving the models beyond this machine."))
    return {"host": url.hostname, "port": url.port or 80}


def _is_listening(path: Path) -> bool:
    with socket.socket(socket.AF_UNIX) as probe:
        return probe.connect_ex(str(path)) == 0


def _own_socket() -> Path:
    path = Path(settings.REMIT_HOME) / "models.sock"
    if len(bytes(path)) <= _MAX_SOCKET_PATH:
        return path
    # A socket's path is limited in length. The name is secret, so that no other account can take it first.
    name = hashlib.sha256(f"{settings.SECRET_KEY}{path}".encode()).hexdigest()[:24]
    folder = Path(tempfile.gettempdir()) / f"remit-{name}"
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder / "models.sock"
