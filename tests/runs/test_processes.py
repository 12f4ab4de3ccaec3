"""`remit run`, and a worker that is really killed."""

import os
import pty
import signal
import sqlite3
import subprocess
import threading
from contextlib import closing

import psutil
import pytest

from tests.fixtures.stack import wait_for

pytestmark = [pytest.mark.server, pytest.mark.model, pytest.mark.slow]


def test_the_command_asks_on_a_terminal_and_refuses_without_one(install, shop):
    install.publish(shop.yaml)
    install.cli("user", "add", "mei", "--role", "clerk")
    order = ["run", "order tea", "--url", shop.url, "--as", "mei"]

    refused = install.json(*order, status=1, input="y\n")
    assert (refused["status"], refused["denials"][0]["controller"]) == ("done", "shop_order")
    assert shop.sent("POST", "/order") == []

    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"y\n")
    done = subprocess.run([*install.program, *order], env=install.env, stdin=terminal, capture_output=True, text=True)
    os.close(keyboard), os.close(terminal)
    assert (done.returncode, shop.sent("POST", "/order")) == (0, [{"item": "tea"}])
    assert 'item: "tea"' in done.stderr
    assert done.stdout.startswith("Done.")


@pytest.mark.browser
def test_a_killed_worker_leaves_no_browser_and_its_write_is_not_repeated(install, shop):
    if "REMIT_DATABASE_URL" in install.env:
        pytest.skip("reads the embedded database to find the worker")
    install.env["REMIT_STALE_SECONDS"] = "5"
    finish = threading.Event()
    shop.pages["/order"] = lambda fields: {"ok": finish.wait(60)}
    install.publish(shop.yaml)
    api = install.add_user("mei", "--role", "clerk")

    with install.running():
        session = api.run("read the board", shop.url)["id"]
        api.post(f"/sessions/{session}/messages", json={"task": "order tea"}).raise_for_status()
        api.settled(session)
        api.post(f"/sessions/{session}/reply", json={"approve": True}).raise_for_status()
        wait_for(lambda: shop.sent("POST", "/order"))
        with closing(sqlite3.connect(install.home / "remit.sqlite3")) as database:
            worker = psutil.Process(
                int(database.execute("SELECT holder FROM runs_session").fetchone()[0].split(":")[1])
            )
        browsers = worker.children(recursive=True)
        assert browsers
        assert install.process.pid in [parent.pid for parent in worker.parents()]

        worker.send_signal(signal.SIGKILL)

        body = api.settled(session)
        finish.set()
        assert body["status"] == "interrupted"
        assert "may have happened, so check before you ask again: shop_order" in body["answer"]
        wait_for(lambda: not any(each.is_running() and each.status() != "zombie" for each in browsers))
        assert api.run("list the stock", shop.url)["status"] == "done"
    assert shop.sent("POST", "/order") == [{"item": "tea"}]
