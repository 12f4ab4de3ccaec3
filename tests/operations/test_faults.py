"""Sessions that each make one write, while things die. REMIT_FAULT_SESSIONS=200 is the long form."""

import os
import random
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx
import psutil
import pytest

from tests.fixtures.servers import Deployment
from tests.fixtures.stack import wait_for
from tests.operations.ledger import ledger

pytestmark = [pytest.mark.slow, pytest.mark.server, pytest.mark.browser, pytest.mark.timeout(1500)]
SESSIONS = int(os.environ.get("REMIT_FAULT_SESSIONS", "16"))
ENDED = ("done", "failed", "stopped", "interrupted")
WAKE = "from remit_site.boot import start_django as s; s(); from apps.runs.waking import wake; wake(10)"


def browsers(deployment):
    """Only those whose profile lies in this deployment's own temporary folder."""
    mark = f"--user-data-dir={deployment.scratch}"
    return [p for p in psutil.process_iter(["cmdline"]) if mark in " ".join(p.info["cmdline"] or ())]


def faults(deployment, chance):
    def kill_worker():
        name = chance.choice(["sessions-1", "sessions-2"])
        deployment.kill(name)
        deployment.start(name)

    def kill_browsers():
        for process in browsers(deployment):
            with suppress(psutil.NoSuchProcess):
                if process.name() != "sh":  # the shell around each Chromium is Remit's own
                    process.kill()

    def deliver_twice():
        subprocess.run([sys.executable, "-c", WAKE], env=deployment.env, check=True)

    found = {"worker": kill_worker, "browser": kill_browsers, "message": deliver_twice}
    if deployment.postgres:
        found |= {"postgres": deployment.postgres.restart, "redis": deployment.redis.restart}
    return found


def see_through(api, task, url):
    """What an employee does: submit, approve when asked, and wait. Only reading is tried again."""

    def call(method, path, **body):
        with suppress(httpx.TransportError):
            answer = api.request(method, path, json=body or None)
            return answer.json() if answer.is_success else None

    def ended():
        time.sleep(0.2)
        body = call("GET", f"/sessions/{created['id']}")
        if body and body["status"] == "waiting":
            call("POST", f"/sessions/{created['id']}/reply", approve=True)
        return body and body["status"] in ENDED and body

    wait_for(lambda: call("GET", "/me"))
    created = call("POST", "/sessions", task=task, url=url)
    return wait_for(ended, 240) if created else {"status": "not accepted"}


@pytest.mark.parametrize("setup", ["embedded", "production"])
def test_no_write_happens_twice_and_every_session_ends_truthfully(setup, request, tmp_path):
    servers = [request.getfixturevalue(name) for name in ("postgres", "redis") if setup == "production"]
    deployment = Deployment(tmp_path, *servers, REMIT_STALE_SECONDS="10", REMIT_LINGER_SECONDS="0")
    chance, suffered = random.Random(9), Counter()
    tasks = {f"E-{n}": f"{chance.choice(['post', 'type'])} E-{n}" for n in range(SESSIONS)}
    with ledger(delay=0.5) as system, deployment.running(), ThreadPoolExecutor(4) as pool:
        deployment.publish(system.config)
        api = deployment.add_user("clerk", "--role", "clerk")
        running = {code: pool.submit(see_through, api, task, system.url) for code, task in tasks.items()}
        kinds, due = faults(deployment, chance), []
        while not all(future.done() for future in running.values()):
            if system.writes.total() > 2 * suffered.total():  # paced by the work, whatever the machine's speed
                due = due or chance.sample(sorted(kinds), len(kinds))
                suffered[due[-1]] += 1
                kinds[due.pop()]()
            time.sleep(0.05)
        ends = {code: future.result() for code, future in running.items()}
        print(Counter(end["status"] for end in ends.values()), f"{system.writes.total()} writes", suffered)

        assert max(system.writes.values()) == 1
        for code, end in ends.items():
            calls = [step for step in end.get("steps", ()) if step["kind"] == "call" and not step["error"]]
            assert not calls or system.writes[code], end
            if system.writes[code]:
                assert any(step["kind"] == "intent" for step in end["steps"]), end
                assert calls or code in end["answer"] or "ledger_" in end["answer"], end
        assert {"worker", "browser"} <= set(suffered)
        assert see_through(api, "type last", system.url)["status"] == "done"
        deployment.cli("audit", "verify")

        for name in ("sessions-1", "sessions-2"):
            deployment.kill(name)
        wait_for(lambda: not browsers(deployment), 20)
        wait_for(lambda: not list(deployment.scratch.glob("remit-browser-*")), 20)
