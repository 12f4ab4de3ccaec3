"""Chromium's only way out: a SOCKS5 proxy inside this process, so that the network dies with the guard.

It connects to configured origins alone. It also reads each WebSocket's handshake, which DevTools cannot hold.
"""

import asyncio
import ipaddress
import socket
import ssl
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from functools import partial
from urllib.parse import urlsplit

from remit.agent.browser.interception import Judge
from remit.agent.browser.process import Chromium
from remit.policy import urls
from remit.policy.request import Request

Reader = asyncio.StreamReader
Writer = asyncio.StreamWriter
_GRANTED, _REFUSED = b"\5\0\0\1\0\0\0\0\0\0", b"\5\2\0\1\0\0\0\0\0\0"
_CONNECT_SECONDS = 15


class Proxy:
    def __init__(self, origins: Iterable[str], never: Iterable[str], judge: Judge) -> None:
        self._origins = {_endpoint(origin): origin.startswith("https:") for origin in origins}  # whether secure
        self._never = {_endpoint(origin) for origin in never}
        self._judge = judge
        self._servers: list[asyncio.Server] = []
        self._writers: set[Writer] = set()
        self._closed = False

    async def start(self, chromium: Chromium) -> None:
        self._certificate = chromium.certificate
        for listener, handle in ((chromium.web, self._tunnel), (chromium.websockets, self._websocket)):
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or a reply in two parts waits 40 ms
            self._servers.append(await asyncio.start_server(partial(self._serve, handle), sock=listener))

    def close(self) -> None:
        self._closed = True
        for server in self._servers:
            server.close()
        for writer in self._writers:
            writer.transport.abort()

    async def _serve(
        self, handle: Callable[[str, int, Reader, Writer], Awaitable[None]], reader: Reader, writer: Writer
    ) -> None:
        self._writers.add(writer)
        with suppress(OSError, EOFError, ValueError, asyncio.LimitOverrunError, asyncio.CancelledError):
            await handle(*await _greet(reader, writer), reader, writer)
        self._writers.discard(writer)
        writer.close()

    async def _tunnel(self, host: str, port: int, reader: Reader, writer: Writer) -> None:
        if self._secure(host, port) is None:
            writer.write(_REFUSED)
            return
        await self._relay(reader, writer, await self._connect(host, port), answer=_GRANTED)

    async def _websocket(self, host: str, port: int, reader: Reader, writer: Writer) -> None:
        authority, secure = f"[{host}]:{port}" if ":" in host else f"{host}:{port}", self._secure(host, port)
        if secure is None:
            await self._judge(Request("GET", f"ws://{authority}/"), True)  # so that the refusal is recorded
            writer.write(_REFUSED)
            return
        writer.write(_GRANTED)
        if secure:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(self._certificate)
            await writer.start_tls(context)
        async with asyncio.timeout(_CONNECT_SECONDS):
            handshake = await reader.readuntil(b"\r\n\r\n")
        path = handshake.split(b" ", 2)[1].decode()
        if await self._judge(Request("GET", f"{'wss' if secure else 'ws'}://{authority}{path}"), True):
            upstream = await self._connect(host, port, ssl.create_default_context() if secure else None)
            upstream[1].write(handshake)
            await self._relay(reader, writer, upstream)

    def _secure(self, host: str, port: int) -> bool | None:
        """None for an address that is not configured."""
        labels = host.split(".")
        names = [host, *("*." + ".".join(labels[start:]) for start in range(1, len(labels)))]
        found = (self._origins[name, port] for name in names if (name, port) in self._origins)
        return None if (host.rstrip("."), port) in self._never else next(found, None)

    async def _connect(self, host: str, port: int, tls: ssl.SSLContext | None = None) -> tuple[Reader, Writer]:
        name = "localhost" if host.endswith(".localhost") else host  # as browsers resolve it
        async with asyncio.timeout(_CONNECT_SECONDS):
            reader, writer = await asyncio.open_connection(name, port, ssl=tls, server_hostname=host if tls else None)
        peer = writer.get_extra_info("peername")[0]
        if self._closed or (_is_local(peer) and any(_is_local(own) and port == its for own, its in self._never)):
            writer.close()  # Remit itself, under another name
            raise ConnectionRefusedError
        return reader, writer

    async def _relay(
        self, reader: Reader, writer: Writer, upstream: tuple[Reader, Writer], answer: bytes = b""
    ) -> None:
        self._writers.add(upstream[1])
        writer.write(answer)
        await asyncio.gather(_copy(reader, upstream[1]), _copy(upstream[0], writer))
        self._writers.discard(upstream[1])


async def _greet(reader: Reader, writer: Writer) -> tuple[str, int]:
    """Chromium offers no authentication, and always gives the host by name."""
    await reader.readexactly((await reader.readexactly(2))[1])
    writer.write(b"\5\0")
    host = await reader.readexactly((await reader.readexactly(5))[4])
    return host.decode().strip("[]"), int.from_bytes(await reader.readexactly(2))


async def _copy(reader: Reader, writer: Writer) -> None:
    with suppress(OSError):
        while data := await reader.read(1 << 18):
            writer.write(data)
            await writer.drain()
    writer.close()


def _endpoint(origin: str) -> tuple[str, int]:
    address = urls.parse(origin)
    parts = urlsplit(address.origin.replace("%2A", "*") if address else "")
    return parts.hostname or "", parts.port or (443 if parts.scheme == "https" else 80)


def _is_local(host: str) -> bool:
    with suppress(ValueError):
        address = ipaddress.ip_address(host.removeprefix("::ffff:"))
        return address.is_loopback or address.is_unspecified
    return host == "localhost"
