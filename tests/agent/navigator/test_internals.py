"""The contract with browser-use's private parts. After an upgrade, these say which reach no longer holds."""

import asyncio
import inspect
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from remit.agent.browser import Browser
from tests.fixtures.model_server import click, done

ROWS = "".join(f"<tr><td>Row {n}<td><a href=/{n}>Open</a><td><input value=v{n}>" for n in range(150))
WIDGETS = """<h1>Order</h1><label>Name <input required value=Ada></label><input type=checkbox checked>
<select><option>One<option selected>Two</select><input type=date><button disabled>Off</button>
<div role=tab aria-selected=true>Tab</div><span id=listens>Listens</span><details><summary>More</summary>Text</details>
<div id=host></div><iframe srcdoc="<button aria-expanded=true>Inside</button>"></iframe><p hidden>Unseen</p>
<div style="height:50px;overflow:auto"><p style="height:300px">Scrolls</div>
<script>listens.addEventListener('click', () => {});
host.attachShadow({mode: 'closed'}).innerHTML = '<button>Shadow</button>'</script>"""
END = "<input type=file><div style='position:fixed;top:0;right:0'><button>Help</button></div>"
PAGES = {
    "top": f"<!doctype html>{WIDGETS}<table border=1>{ROWS}</table>{END}",
    "scrolled": f"<!doctype html>{WIDGETS}<table border=1>{ROWS}</table>{END}<script>scrollTo(0, 2000)</script>",
    "no doctype": "<p>" + "".join(f"<p>{n} {'long words ' * 20}" for n in range(400)),
}


async def allow(*_):
    return True


@pytest.fixture
async def attach(small_site):
    from remit.agent.navigator.internals import Attachment

    site = small_site({})
    browser = await Browser.launch(origins={site.url}, judge=allow, confirm=allow)
    attachment = Attachment.create(str, browser.url)

    async def attach(html):
        site.pages["/"] = html
        await browser.goto(site.url)
        await attachment.attach(browser.cdp_url)
        return attachment

    yield attach
    await attachment.reset()
    await browser.close()


def test_every_private_method_that_is_overridden_still_exists_and_is_still_called():
    from remit.agent.navigator import internals

    ours = [
        each for each in vars(internals).values() if inspect.isclass(each) and each.__module__ == internals.__name__
    ]
    checked = 0
    for subclass in ours:
        bases = [
            base for base in subclass.__mro__ if base.__module__.startswith("browser_use") and "[" not in base.__name__
        ]
        own = set(re.findall(r"self\.(_\w+)", inspect.getsource(subclass)))  # its own methods, which it calls itself
        for name, method in vars(subclass).items():
            if bases and inspect.isfunction(method) and re.match("_[a-z]", name) and name not in own:
                original = getattr(bases[0], name)
                assert inspect.iscoroutinefunction(original) == inspect.iscoroutinefunction(method), name
                assert f"self.{name}(" in inspect.getsource(bases[0]), name
                checked += 1
    assert checked >= 12


def test_no_other_module_touches_a_private_name_of_browser_use():
    import remit.agent

    for path in Path(remit.agent.__file__).parent.rglob("*.py"):
        source = path.read_text()
        if "browser_use" in source and path.name != "internals.py":
            assert not re.findall(r"(?<!self)\._[a-z]\w*", source), path


def test_each_page_action_has_browser_uses_name_and_arguments():
    from remit.agent.navigator.actions import ACTIONS
    from remit.agent.navigator.internals import stock_tools

    for name, action in ACTIONS.items():
        if action.group or name == "done":
            stock = stock_tools().registry.registry.actions[name].param_model
            assert action.parameters["properties"].keys() <= stock.model_fields.keys(), name


@pytest.mark.browser
@pytest.mark.parametrize("page", PAGES)
async def test_a_model_is_shown_every_line_that_stock_browser_use_would_show(attach, page):
    from browser_use.dom.service import DomService

    def lines(dom):
        return dom.llm_representation()[:40_000].splitlines()

    attachment = await attach(PAGES[page])
    ours = lines((await attachment.get_browser_state_summary()).dom_state)
    stock = lines((await DomService(attachment, cross_origin_iframes=True).get_serialized_dom_tree())[0])

    assert len(stock) > 100
    assert [line for line in stock if line not in ours] == []


@pytest.mark.browser
async def test_attaching_starts_no_other_watchdog_and_leaves_no_folder(attach, tmp_path, monkeypatch):
    from remit.agent.navigator.internals import GovernedAgent

    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    attachment = await attach("<p>Hello")
    GovernedAgent("A task", attachment, allow, allow)

    handlers = [handler.__name__ for handlers in attachment.event_bus.handlers.values() for handler in handlers]
    assert {name.partition(".")[0] for name in handlers} == {"Attachment", "_Actions", "DOMWatchdog"}
    assert list(tmp_path.iterdir()) == []


def test_a_process_that_loads_the_navigator_leaves_no_folder(tmp_path):
    command = [sys.executable, "-c", "import remit.agent.navigator.decider"]
    subprocess.run(command, env=os.environ | {"TMPDIR": str(tmp_path)}, check=True)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.browser
async def test_a_session_that_downloads_a_file_leaves_no_folder(office, monkeypatch):
    with tempfile.TemporaryDirectory() as folder:  # tmp_path is too long for Chromium's sockets
        monkeypatch.setattr(tempfile, "tempdir", folder)
        monkeypatch.setenv("TMPDIR", folder)
        answer = await office.run(click("Export"), done(), role="manager")
        assert (answer.succeeded, len(office.crm.sent("GET", "/export"))) == (True, 1)
        assert await asyncio.to_thread(os.listdir, folder) == []
