"""A loopback server that takes a business system's place, and can be made to fail."""

import json
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from typing import Any, Self


class StandIn(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self, response: Any) -> None:
        """With no response, it echoes each request."""
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.response, self.status, self.delay = response, 200, 0.0
        self.requests: list[str] = []

    def __enter__(self) -> Self:
        Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *details: object) -> None:
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    server: StandIn

    def _answer(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode(errors="replace")
        request, status = f"{self.command} {self.path} {body}".strip(), self.server.status
        self.server.requests.append(request)
        time.sleep(self.server.delay)
        answer = {"request": request} if self.server.response is None else self.server.response
        content = json.dumps(answer if status == 200 else {"message": "made to fail"}).encode()
        with suppress(ConnectionError):  # the caller has timed out
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            self.wfile.write(content)

    do_GET = do_HEAD = do_OPTIONS = do_POST = do_PUT = do_PATCH = do_DELETE = _answer

    def log_message(self, format: str, *args: Any) -> None:
        pass
