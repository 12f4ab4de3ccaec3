"""Carries out browser_core's actions in the session's Chromium. The gate has already passed them."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any

from browser_use.browser.events import SwitchTabEvent
from browser_use.browser.views import BrowserError
from browser_use.dom.markdown_extractor import extract_clean_markdown

from remit.agent.browser import Browser
from remit.agent.deciding import Turn
from remit.agent.navigator.actions import ACTIONS
from remit.agent.navigator.internals import Attachment, WholeDom, stock_tools
from remit.agent.navigator.results import SHOWN_CHARACTERS
from remit.agent.navigator.trimming import PADDING
from remit.agent.ports import Failed, Stopped
from remit.capabilities.outcome import ErrorCode, Failure

LONGEST_WAIT = 30
_DESCRIBE = Path(__file__).with_name("element.js").read_text()
_PENDING = Path(__file__).with_name("pending.js").read_text()
_CLEAR_SWAPPED = Path(__file__).with_name("swapped.js").read_text()
_GONE = "That element is not on the page now. Use an index from the current state."


class Page:
    def __init__(self, browser: Browser, attachment: Attachment) -> None:
        self.browser, self.attachment = browser, attachment

    async def follow(self) -> None:
        """Looks at the tab that the guard takes to be on screen."""
        if self.attachment.agent_focus_target_id != self.browser.target_id:
            await self.attachment.event_bus.dispatch(SwitchTabEvent(target_id=self.browser.target_id))

    async def place(self) -> tuple[str, str]:
        return await self.browser.url(), self.browser.target_id

    def events(self) -> list[str]:
        said = [f"The page said: {text}" for text in self.browser.alerts()]
        return said + [f"The file {name} was saved for the person." for name in self.browser.downloads()]

    async def describe(self, index: int) -> dict[str, str]:
        """An element's tag, label and selector."""
        return dict(await self._call_on(index, _DESCRIBE) or {"tag": "", "label": "", "selector": ""})

    async def _call_on(self, index: int, function: str) -> Any:
        """Raises Failure if the element is not there."""
        node = await self.attachment.get_element_by_index(index)
        if node is None:
            raise Failure(ErrorCode.NOT_FOUND, _GONE)
        try:
            cdp = await self.attachment.cdp_client_for_node(node)
            send, session = cdp.cdp_client.send, cdp.session_id
            handle = (await send.DOM.resolveNode({"backendNodeId": node.backend_node_id}, session))["object"]
            call: Any = {"functionDeclaration": function, "objectId": handle["objectId"], "returnByValue": True}
            answer = await send.Runtime.callFunctionOn(call, session)
        except (RuntimeError, ValueError):
            raise Failure(ErrorCode.NOT_FOUND, _GONE) from None
        return answer["result"].get("value")

    async def perform(self, name: str, arguments: dict[str, Any]) -> str:
        """What the action has to say, once the page has settled. Raises Failure."""
        before = self.tabs()
        interacts = ACTIONS[name].group == "interact"
        if interacts:
            await self._pending("watch")
        try:
            said = await self._perform(name, arguments)
        finally:
            await self.browser.settle()
        if interacts and await self._pending("wait"):
            await self.browser.settle()
        if opened := [tab for tab in self.tabs() if tab not in before]:
            await self._turn_to(opened[-1])
        await self.follow()
        return said.replace(PADDING, "")

    async def _perform(self, name: str, arguments: dict[str, Any]) -> str:
        match name:
            case "navigate":
                if arguments.get("new_tab"):
                    await self._turn_to(await self.attachment.open_tab())
                await self.browser.goto(arguments["url"])
            case "switch":
                await self._turn_to(self._tab(arguments["tab_id"]))
            case "close":
                await self._close(self._tab(arguments["tab_id"]))
            case "wait":
                await asyncio.sleep(max(0, min(arguments.get("seconds", 3), LONGEST_WAIT)))
            case "extract":
                return await self._extract(arguments.get("start_from_char", 0), arguments.get("extract_links", False))
            case "input" if arguments.get("clear", True):
                await self._call_on(arguments["index"], _CLEAR_SWAPPED)
                return await self._stock(name, arguments)
            case _:
                return await self._stock(name, arguments)
        return ""

    async def _pending(self, phase: str) -> bool:
        try:
            cdp = await self.attachment.get_or_create_cdp_session(self.browser.target_id, focus=False)
            call: Any = {"expression": f"({_PENDING})('{phase}')", "awaitPromise": True}
            return bool((await cdp.cdp_client.send.Runtime.evaluate(call, cdp.session_id))["result"].get("value"))
        except (RuntimeError, ValueError):
            return True  # the page was replaced or closed meanwhile

    async def _stock(self, name: str, arguments: dict[str, Any]) -> str:
        try:
            result = await stock_tools().registry.execute_action(name, arguments, self.attachment)
        except (BrowserError, RuntimeError, ValueError) as error:
            raise Failure(ErrorCode.UPSTREAM_ERROR, str(error)) from None
        if result.error:
            raise Failure(ErrorCode.UPSTREAM_ERROR, result.error)
        return str(result.extracted_content or result.long_term_memory or "")

    async def _extract(self, start: int, links: bool) -> str:
        """The model reads the text itself, which saves the second model call that browser-use makes."""
        dom, target = WholeDom(self.attachment, cross_origin_iframes=True), self.browser.target_id
        text, _ = await extract_clean_markdown(dom_service=dom, target_id=target, extract_links=links)
        end = max(start, 0) + SHOWN_CHARACTERS - 100
        more = f"\n[{len(text) - end} more characters: extract with start_from_char={end}]" if len(text) > end else ""
        return self.attachment.hide(text)[max(start, 0) : end] + more

    def tabs(self) -> list[str]:
        return [target.target_id for target in self.attachment.get_page_targets()]

    def _tab(self, short_id: str) -> str:
        for tab in self.tabs():
            if short_id and tab.endswith(short_id.upper()):
                return tab
        raise Failure(ErrorCode.NOT_FOUND, "There is no such tab.")

    async def _turn_to(self, tab: str) -> None:
        await self.browser.focus(tab)
        await self.browser.settle()

    async def _close(self, tab: str) -> None:
        others = [other for other in self.tabs() if other != tab]
        if not others:
            raise Failure(ErrorCode.INVALID_PARAM, "The last tab cannot be closed.")
        if tab == self.browser.target_id:
            await self._turn_to(others[-1])
            await self.follow()
        with suppress(RuntimeError):  # it may have closed itself
            await self.attachment.close_page(tab)


@asynccontextmanager
async def attached(turn: Turn) -> AsyncIterator[Page]:
    browser = await turn.browser()
    attachment = Attachment.create(turn.redact, browser.url)
    try:
        await attachment.attach(browser.cdp_url)
        yield Page(browser, attachment)
    except (Failed, Stopped):
        raise
    except Exception:
        await browser.url()  # if Chromium has gone, this says so plainly
        raise
    finally:
        await attachment.reset()
