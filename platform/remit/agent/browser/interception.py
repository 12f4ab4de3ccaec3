"""Holds every request of every tab, frame and worker until the judge has answered."""

import logging
from base64 import b64decode
from collections.abc import Awaitable, Callable

from remit.agent.browser.clock import Clock
from remit.agent.browser.connection import Connection, Params
from remit.policy import urls
from remit.policy.request import Request

Judge = Callable[[Request, bool], Awaitable[bool]]  # also told whether the request is background noise
_DELIBERATE = {"Document", "XHR", "Fetch"}
_log = logging.getLogger(__name__)


class Interceptor:
    def __init__(self, connection: Connection, clock: Clock, judge: Judge) -> None:
        self.blank_pages: set[str] = set()  # addresses that are answered here, with an empty page
        self.visited: set[str] = set()  # the origins whose pages were let through
        self._connection, self._clock, self._judge = connection, clock, judge

    async def start(self) -> None:
        self._connection.listeners["Fetch.requestPaused"] = self._paused
        await self._connection.send("Fetch.enable", patterns=[{"urlPattern": "*"}])

    async def allows(self, request: Request, background: bool) -> bool:
        try:
            with self._clock.held():
                return await self._judge(request, background)
        except Exception as error:
            _log.warning("A request was refused because its judge raised %s.", type(error).__name__)
            return False

    def _paused(self, event: Params, _session: str) -> None:
        self._connection.spawn(self._decide(event["requestId"], event["request"], event["resourceType"]))

    async def _decide(self, key: str, sent: Params, kind: str) -> None:
        if sent["url"] in self.blank_pages:
            headers = [{"name": "Content-Type", "value": "text/html"}]
            self._connection.post(
                "Fetch.fulfillRequest", requestId=key, responseCode=200, responseHeaders=headers, body=""
            )
        elif await self.allows(_request(sent), kind not in _DELIBERATE):
            self._connection.post("Fetch.continueRequest", requestId=key)
            if kind == "Document" and (address := urls.parse(sent["url"])):
                self.visited.add(address.origin)
        else:
            # An aborted navigation leaves the present page as it is, with what was typed into it.
            reason = "Aborted" if kind == "Document" else "BlockedByClient"
            self._connection.post("Fetch.failRequest", requestId=key, errorReason=reason)


def _request(sent: Params) -> Request:
    headers = {name.lower(): value for name, value in sent["headers"].items()}
    return Request(sent["method"], sent["url"], headers, _body(sent, headers.get("content-type", "")))


def _body(sent: Params, content_type: str) -> bytes | None:
    """Chromium leaves out the bytes of files and streams. Only between the parts of a form is that harmless."""
    if not sent.get("hasPostData"):
        return b""
    entries = sent.get("postDataEntries", [])
    known = [b64decode(entry["bytes"]) for entry in entries if "bytes" in entry]
    if known and (len(known) == len(entries) or content_type.startswith("multipart/form-data")):
        return b"".join(known)
    return None
