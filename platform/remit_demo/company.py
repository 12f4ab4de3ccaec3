"""Serves the three systems from one thread, each on a loopback port of its own."""

import socket
import threading
from collections.abc import Mapping
from typing import Self

import uvicorn
from starlette.types import Receive, Scope, Send

from remit_demo.crm import Crm
from remit_demo.erp import Erp
from remit_demo.oa import Oa

HOST = "127.0.0.1"


class Company:
    """`ports` are wishes: a system with none, or whose port is taken, gets a free one. See `origins`."""

    def __init__(self, passwords: Mapping[str, str], ports: Mapping[str, int] | None = None) -> None:
        self.passwords = passwords
        self.crm, self.erp, self.oa = sites = Crm(passwords), Erp(passwords), Oa(passwords)
        self._sockets = [_listen((ports or {}).get(site.key, 0)) for site in sites]
        self._sites = {listener.getsockname()[1]: site for listener, site in zip(self._sockets, sites, strict=True)}
        self.origins = {site.key: f"http://{HOST}:{port}" for port, site in self._sites.items()}
        config = uvicorn.Config(
            self._dispatch, interface="asgi3", lifespan="off", ws="none", log_config=None, timeout_graceful_shutdown=2
        )
        self._server = uvicorn.Server(config)
        self._thread = threading.Thread(target=self._server.run, args=[self._sockets], name="company", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()  # the sockets already listen, so an early request waits and is not refused
        return self

    def __exit__(self, *exception: object) -> None:
        self._server.should_exit = True
        self._thread.join()
        for listener in self._sockets:
            listener.close()

    async def _dispatch(self, scope: Scope, receive: Receive, send: Send) -> None:
        await self._sites[scope["server"][1]].app(scope, receive, send)


def _listen(port: int) -> socket.socket:
    try:
        return socket.create_server((HOST, port))
    except OSError:
        return socket.create_server((HOST, 0))
