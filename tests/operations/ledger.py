"""A business system that counts the writes that reach it."""

import threading
import time
from collections import Counter
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs

PAGE = b"<title>Ledger</title><form method=post action=/form><label>Code <input name=code></label><button>Post</button>"
CONFIG = """
business_systems:
  ledger: {roles: [clerk], url_rules: [{url: "ORIGIN"}], controllers: [ledger_post, ledger_type]}
controllers:
  ledger_post:
    description: Posts an entry.
    patterns: ['^post (?P<code>\\S+)$']
    allowed_business_systems: [ledger]
    parameters: &code {type: object, properties: {code: {type: string}}, required: [code]}
    http: {method: POST, path: /api, form: {code: "{code}"}}
  ledger_type:
    description: Types an entry into the form.
    patterns: ['^type (?P<code>\\S+)$']
    allowed_business_systems: [ledger]
    parameters: *code
    requests: [{method: POST, path: /form}]
    browser:
      - {action: goto, value: /}
      - {action: fill, label: Code, value: "{code}"}
      - {action: click, label: Post}
"""


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        with suppress(OSError):
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(PAGE)

    def do_POST(self):
        self.server.writes.update(parse_qs(self.rfile.read(int(self.headers["content-length"])).decode())["code"])
        time.sleep(self.server.delay)  # so that some faults fall between the write and its answer
        self.do_GET()

    def log_message(self, *details):
        pass


@contextmanager
def ledger(delay=0):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.writes, server.delay, server.url = Counter(), delay, f"http://127.0.0.1:{server.server_port}"
    server.config = CONFIG.replace("ORIGIN", server.url)
    threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
    yield server
    server.shutdown()
