"""Runs declared steps, for browser controllers and for signing in."""

import asyncio
import re
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any
from urllib.parse import quote

from remit.agent.browser import keyboard
from remit.agent.browser.connection import CommandError
from remit.agent.browser.tab import ScriptError, Tab
from remit.agent.browser.tabs import Tabs
from remit.capabilities.outcome import ErrorCode, Failure
from remit.capabilities.templates import ABSENT, as_text, look_up
from remit.language import gettext as _
from remit.policy import urls
from remit.policy.schema import BrowserStep
from remit.policy.schema.controllers import PLACEHOLDER


class StepRunner:
    def __init__(self, tabs: Tabs, values: Mapping[str, Any], base_url: str) -> None:
        self._tabs, self._values, self._base_url = tabs, dict(values), base_url

    async def run(self, steps: Sequence[BrowserStep], before_step: Callable[[], Awaitable[object]] | None) -> Any:
        read: dict[str, Any] = {}
        for number, step in enumerate(steps, 1):
            if before_step:
                await before_step()
            try:
                result = await self._do(step)
            except Failure as failure:
                message = _("Step {number} ({action}): {problem}")
                problem = message.format(number=number, action=step.action, problem=failure.message)
                raise Failure(failure.code, problem) from None
            if step.action.startswith("read_"):
                read[step.save_as or f"step_{number}"] = result
                self._values |= read
        unnamed = len(read) == 1 and not any(step.save_as for step in steps)
        return read.popitem()[1] if unnamed else read or None

    async def _do(self, step: BrowserStep) -> Any:
        tab = await self._tabs.current()
        if step.action == "goto":
            return await open_page(tab, self._address(step.value))
        if step.action in ("fill", "choose") and self._is_left_out(step.value):
            return None
        value, before = self._fill_in(step.value), self._tabs.all
        found = await self._find(step, value)
        if step.action.startswith("read_"):
            return found["data"]
        with suppress(CommandError):  # a popup may close itself on the click
            await self._act(tab, step, value, found)
        await tab.settle()
        if opened := [new for new in self._tabs.all if new not in before and new.opener == tab.id]:
            self._tabs.focus(opened[-1])
            await opened[-1].settle()
        return None

    async def _act(self, tab: Tab, step: BrowserStep, value: str, found: dict[str, Any]) -> None:
        if point := found.get("click"):
            await _click(tab, point)
        if found.get("then") == "type":
            await (tab.send("Input.insertText", text=value) if value else keyboard.press(tab, "Delete"))
        elif found.get("then") == "pick":
            await _click(tab, (await self._find(step, value, "option"))["click"])
        elif step.action == "press":
            await keyboard.press(tab, value)

    async def _find(self, step: BrowserStep, value: str, action: str = "") -> dict[str, Any]:
        """Tries until the element is there and ready: a single-page application draws it when it pleases."""
        label, selector = self._fill_in(step.label), self._fill_in(step.selector, _css_escape)
        clock, problem = (await self._tabs.current()).clock, "missing"
        deadline = clock.now() + step.timeout_ms / 1000
        while (left := deadline - clock.now()) > 0:
            call = (await self._tabs.current()).call("prepare", action or step.action, label, selector, value)
            try:
                found: dict[str, Any] = await clock.limit(call, max(left, 2))
            except ScriptError as error:
                raise Failure(ErrorCode.INVALID_PARAM, str(error)) from None
            except (CommandError, TimeoutError):
                found = {"problem": problem}  # the page is being replaced
            if not (problem := found.get("problem", "")):
                return found
            await asyncio.sleep(0.05)
        raise _not_ready(problem, label or selector or value, value, step)

    def _address(self, template: str) -> str:
        path = self._fill_in(template, _url_escape)
        if urls.parse(template):
            return path
        return self._base_url.rstrip("/") + ("" if path.startswith("/") else "/") + path

    def _fill_in(self, template: str, escape: Callable[[str], str] = str) -> str:
        return PLACEHOLDER.sub(lambda match: escape(_as_text(self._lookup(match[1]))), template)

    def _is_left_out(self, template: str) -> bool:
        """A field whose optional argument was not given keeps what it has."""
        whole = PLACEHOLDER.fullmatch(template)
        return whole is not None and self._lookup(whole[1]) is None

    def _lookup(self, name: str) -> Any:
        value = look_up(name, self._values)
        return None if value is ABSENT else value


async def open_page(tab: Tab, url: str) -> None:
    if urls.parse(url) is None and url != "about:blank":
        raise Failure(ErrorCode.INVALID_PARAM, _('"{url}" is not the address of a web page.').format(url=url[:200]))
    try:
        error = await tab.navigate(url)
    except TimeoutError:
        await tab.send("Page.stopLoading")
        raise Failure(ErrorCode.UPSTREAM_TIMEOUT, _("{url} did not answer in time.").format(url=url)) from None
    except CommandError as refusal:
        error = str(refusal)
    await tab.settle()
    if error == "net::ERR_ABORTED":
        raise Failure(ErrorCode.PERMISSION_DENIED, _("Opening {url} was refused.").format(url=url))
    if error and error != "net::ERR_HTTP_RESPONSE_CODE_FAILURE":
        detail = _("no connection") if "SOCKS" in error else error
        raise Failure(ErrorCode.UPSTREAM_ERROR, _("{url} cannot be opened: {detail}").format(url=url, detail=detail))


async def _click(tab: Tab, point: dict[str, float]) -> None:
    for kind in ("mousePressed", "mouseReleased"):
        await tab.send("Input.dispatchMouseEvent", type=kind, button="left", clickCount=1, **point)


def _not_ready(problem: str, name: str, value: str, step: BrowserStep) -> Failure:
    if problem == "no option":
        message = _('"{name}" has no choice "{value}".').format(name=name, value=value)
        return Failure(ErrorCode.INVALID_PARAM, message)
    if problem == "blocked":
        return Failure(ErrorCode.UPSTREAM_ERROR, _('"{name}" is disabled or covered.').format(name=name))
    code = ErrorCode.UPSTREAM_TIMEOUT if step.action == "wait" else ErrorCode.NOT_FOUND
    return Failure(code, _('The page does not show "{name}".').format(name=name or step.action.removeprefix("read_")))


def _as_text(value: Any) -> str:
    return "" if value is None else as_text(value)


def _url_escape(text: str) -> str:
    if text in (".", ".."):  # a browser resolves these however they are encoded
        raise Failure(ErrorCode.INVALID_PARAM, _('"{value}" cannot be part of an address.').format(value=text))
    return quote(text, safe="", errors="replace")


def _css_escape(text: str) -> str:
    return re.sub(r"[^A-Za-z_\x80-\U0010ffff]", lambda match: f"\\{ord(match[0]):x} ", text)
