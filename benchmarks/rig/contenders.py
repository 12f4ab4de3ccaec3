"""Remit behind its API, and stock browser-use. Each finds a Chromium started, and gives (answer, seconds)."""

import asyncio
import contextlib
import os
import statistics
import tempfile
import time

import remit.agent  # noqa: F401 - switches browser-use's telemetry off before it is imported
from benchmarks.rig import company
from remit.agent.browser.process import find
from tests.fixtures.stack import Install

ROUNDS = int(os.environ.get("REMIT_BENCH_ROUNDS", 7))
_REST = 2  # seconds between runs, so that neither pays for the other's tidying up


class Remit:
    """A real `remit up`, with the guard, the trace and its screenshots on. Timed from submitting to the answer."""

    def __init__(self, api):
        self.api = api

    def run(self, task, url):
        time.sleep(_REST)
        started = time.perf_counter()
        session = self.api.run(task, url)
        seconds = time.perf_counter() - started
        assert session["status"] == "done", session
        self.api.post(f"/sessions/{session['id']}/stop")  # or it keeps its worker for a follow-up
        return session["answer"], seconds


@contextlib.contextmanager
def running_remit(configuration):
    with tempfile.TemporaryDirectory() as home, contextlib.ExitStack() as stack:
        install = Install(home, REMIT_SESSION_WORKERS="1")
        install.publish(configuration)
        api = stack.enter_context(install.add_user("bench", "--role", "staff"))
        with install.running():
            yield Remit(api)


class Stock:
    """Its defaults without vision or the judge, and the same controllers behind `domains=`. Timed from `Agent()`."""

    def __init__(self, site, model_server, **settings):
        self.site, self.model, self.settings = site, model_server, settings

    def run(self, task, url):
        return asyncio.run(self._run(task, url))

    async def _run(self, task, url):
        from browser_use import Agent, BrowserSession, ChatOpenAI

        offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        browser = BrowserSession(
            executable_path=find(None),
            headless=True,
            chromium_sandbox=os.geteuid() != 0,
            enable_default_extensions=False,
            keep_alive=True,
            args=[offline],
        )
        llm, tools = ChatOpenAI("scripted", base_url=self.model.url, api_key="none"), self._tools()
        settings = {"use_vision": False, "use_judge": False, "enable_signal_handler": False, **self.settings}
        await browser.start()
        try:
            await asyncio.sleep(_REST)
            started = time.perf_counter()
            await browser.navigate_to(url)
            history = await Agent(task, llm, browser_session=browser, tools=tools, **settings).run(max_steps=20)
            return history.final_result(), time.perf_counter() - started
        finally:
            await browser.kill()

    def _tools(self):
        from browser_use import Tools

        tools = Tools()
        for key, number, _noun, _verb, description in company.controllers(10):

            async def action(keyword: str, limit: int = 20):
                raise NotImplementedError("These are only ever offered.")

            action.__name__ = key
            tools.action(description, domains=[company.origin(self.site, number)])(action)
        return tools


def interleaved(**trials):
    """Each trial's figures, taken in turn. The first round warms up, and is dropped."""
    rounds = [{name: trial() for name, trial in trials.items()} for _round in range(ROUNDS + 1)][1:]
    return {name: [figures[name] for figures in rounds] for name in trials}


def report(title, figures, unit="s"):
    """Prints medians and ranges, and returns the medians."""
    print(title)
    medians = {name: statistics.median(values) for name, values in figures.items()}
    for name, values in figures.items():
        print(f"  {name:28}{medians[name]:9.2f} {unit}  ({min(values):.2f} to {max(values):.2f}, n={len(values)})")
    return medians


def expect_faster(medians, target):
    ratio = medians["stock"] / medians["remit"]
    print(f"  {ratio:.1f} times faster; the target is {target}")
    assert ratio >= target
