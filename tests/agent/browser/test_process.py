# ruff: noqa: ASYNC220, ASYNC240
import subprocess
import sys
import tempfile
from pathlib import Path

import psutil
import pytest

from remit.agent.browser import process, start_ahead, sweep
from remit.agent.ports import Failed
from tests.agent.browser.driving import eventually

pytestmark = pytest.mark.browser
WORKER = """
import asyncio, sys
from remit.agent.browser import Browser
async def main():
    browser = await Browser.launch(origins=[], judge=None, confirm=None)
    print(browser.chromium.folder, flush=True)
    await asyncio.sleep(100)
asyncio.run(main())
"""


def is_alive(child):
    try:
        return child.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


async def test_a_killed_worker_leaves_no_chromium_and_no_profile():
    with subprocess.Popen([sys.executable, "-c", WORKER], stdout=subprocess.PIPE, text=True) as worker:
        folder = Path(worker.stdout.readline().strip())
        children = psutil.Process(worker.pid).children(recursive=True)
        assert (folder.stat().st_mode & 0o777, len(children) > 2) == (0o700, True)
        worker.kill()

    await eventually(lambda: not folder.exists() and not any(map(is_alive, children)))


async def test_a_sweep_removes_an_ownerless_folder_and_keeps_a_live_one(launch):
    browser = await launch()
    ownerless = Path(tempfile.mkdtemp(prefix="remit-browser-"))

    sweep()

    assert (ownerless.exists(), browser.chromium.folder.exists()) == (False, True)
    await browser.close()
    assert not browser.chromium.folder.exists()


async def test_a_browser_started_ahead_serves_one_session_and_sees_none_of_remits_variables(
    make_site, launch, monkeypatch
):
    monkeypatch.setenv("REMIT_SECRET_KEY", "kiwi")
    monkeypatch.setattr(process, "_spares", [])
    start_ahead()
    [spare], site = process._spares, make_site()

    browser = await launch(site)
    await browser.goto(site.url)

    assert (browser.chromium, process._spares, site.count("/")) == (spare, [], 1)
    assert "REMIT_SECRET_KEY" not in psutil.Process(spare.process.pid).environ()


async def test_a_missing_or_broken_chromium_is_named(launch, tmp_path):
    with pytest.raises(Failed, match="Chromium was not found"):
        await launch(executable=str(tmp_path / "absent"))

    (broken := tmp_path / "broken").write_text("#!/bin/sh\necho 'no libnss3' >&2")
    broken.chmod(0o700)
    with pytest.raises(Failed, match="did not start: no libnss3"):
        await launch(executable=str(broken))
