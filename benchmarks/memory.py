"""A session worker's memory over 200 sessions, and what each concurrent one adds: `python -m benchmarks.memory`.

It counts proportional set size, so pages that processes share are counted once.
"""

import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psutil

from benchmarks.rig import company
from tests.fixtures.model_server import ModelServer, done
from tests.fixtures.stack import Install, wait_for

SESSIONS, AT_ONCE = 200, 4
TASK = "Open the address book page, search it for Ada, then open her entry and tell me the number shown."


def megabytes(install, part):
    """Of the part's Python processes, and of their browsers."""
    root = next(child for child in psutil.Process(install.process.pid).children() if part in child.cmdline())
    python = browsers = 0
    for process in (root, *root.children(recursive=True)):
        with suppress(psutil.Error):
            size = process.memory_full_info().pss / 2**20
            python, browsers = (python + size, browsers) if part in process.cmdline() else (python, browsers + size)
    return python, browsers


def started(home, workers, configuration):
    install = Install(home, REMIT_SESSION_WORKERS=str(workers), REMIT_LINGER_SECONDS="0")
    install.env.pop("REMIT_MODELS_URL", None)  # the model service is measured too
    install.publish(configuration)
    return install, install.add_user("bench", "--role", "staff")


def over_time(home, site, model):
    install, api = started(home, 1, company.configuration(site, model.spec))
    sizes = []
    with install.running():
        for _ in range(SESSIONS):
            model.script(*company.five_steps(site))
            session = api.run(TASK, site.url)
            trace = [(step["action"], step["message"]) for step in session["steps"]]
            assert session["answer"] == company.PHONE, (len(sizes), session["answer"], trace, model.mistakes)
            sizes.append(megabytes(install, "sessions")[0])
        parts = {part: megabytes(install, part)[0] for part in ("web", "background", "scheduler", "models")}
    early, middle, late = (statistics.median(sizes[at - 10 : at]) for at in (30, SESSIONS // 2, SESSIONS))
    print(f"Worker after 30, {SESSIONS // 2} and {SESSIONS} sessions: {early:.0f}, {middle:.0f} and {late:.0f} MB")
    print("Other parts:", ", ".join(f"{part} {size:.0f} MB" for part, size in parts.items()))
    assert late < early * 1.1


def at_once(home, site, model):
    install, api = started(home, AT_ONCE, company.configuration(site, model.spec))
    model.otherwise, model.delay, model.prompts, sizes = done(), 20, [], []
    with install.running(), ThreadPoolExecutor(AT_ONCE) as pool:
        for count in range(1, AT_ONCE + 1):
            pool.submit(api.run, TASK, site.url)
            wait_for(lambda count=count: len(model.prompts) == count)
            time.sleep(1)
            sizes.append(megabytes(install, "sessions"))
        pool.shutdown()
    python, browser = ((last - first) / (AT_ONCE - 1) for first, last in zip(sizes[0], sizes[-1], strict=True))
    print(f"Each further concurrent session: {python:.0f} MB in the worker, and {browser:.0f} MB of Chromium")
    assert python <= 150


if __name__ == "__main__":
    with company.crm() as crm, ModelServer() as scripted, tempfile.TemporaryDirectory() as folder:
        over_time(f"{folder}/one", crm, scripted)
        at_once(f"{folder}/many", crm, scripted)
