"""Every reach into browser-use's private parts. tests/agent/navigator/test_internals.py holds it to them."""

import asyncio
import gc
import logging
from collections.abc import Awaitable, Callable, Generator
from contextlib import suppress
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any, cast
from uuid import uuid4

from browser_use.agent.service import Agent
from browser_use.agent.views import ActionResult, AgentOutput, AgentStepInfo
from browser_use.browser import session_manager
from browser_use.browser.profile import BrowserProfile
from browser_use.browser.session import DEFAULT_BROWSER_PROFILE, BrowserSession, ResilientEventBus
from browser_use.browser.views import BrowserStateSummary
from browser_use.browser.watchdogs import default_action_watchdog
from browser_use.browser.watchdogs.dom_watchdog import DOMWatchdog
from browser_use.dom.service import DomService
from browser_use.dom.views import SerializedDOMState, TargetAllTrees
from browser_use.tools import service as tools_service
from browser_use.tools.registry.views import ActionModel
from pydantic import ConfigDict, PrivateAttr

from remit.agent.navigator.replies import Reply
from remit.agent.navigator.results import Result
from remit.agent.navigator.trimming import trim

# They log typed text, URLs and answers, none of it redacted. The trace has all of that.
for _name in ("browser_use", "bubus", "cdp_use"):
    logging.getLogger(_name).setLevel(logging.CRITICAL)

# Importing browser-use makes this temporary folder, which nothing here uses and nothing else removes.
with suppress(OSError):
    Path(str(DEFAULT_BROWSER_PROFILE.downloads_path)).rmdir()

_READING_SECONDS = 60
_EMPTY_PAGE_PAUSES = (0, 0.1, 0.4, 1)  # an application may draw itself some time after it has loaded
hurrying: ContextVar[bool] = ContextVar("hurrying", default=False)


class _Asyncio(ModuleType):
    """Shortens the fixed pauses around each click and key. Remit waits for the page to settle instead."""

    def __getattr__(self, name: str) -> Any:
        return getattr(asyncio, name)

    async def sleep(self, seconds: float) -> None:
        if hurrying.get() and seconds <= 0.1:
            seconds = 0.001 if seconds > 0.01 else 0
        await asyncio.sleep(seconds)


for _module in (default_action_watchdog, tools_service, session_manager):
    vars(_module)["asyncio"] = _Asyncio("asyncio")


class WholeDom(DomService):
    """The whole page, without the accessibility tree, which is the slowest part to fetch."""

    async def _get_ax_tree_for_all_frames(self, target_id: str) -> Any:
        return {"nodes": []}


class _NearDom(WholeDom):
    """The part of the page that reaches the prompt, with the accessibility of those elements alone."""

    async def _get_all_trees(self, target_id: str) -> TargetAllTrees:
        trees = await super()._get_all_trees(target_id)
        elements = trim(cast(Any, trees.dom_tree["root"]), cast(Any, trees.snapshot))
        cdp = await self.browser_session.get_or_create_cdp_session(target_id, focus=False)
        ask = cdp.cdp_client.send.Accessibility.getPartialAXTree
        asked = (ask({"backendNodeId": element, "fetchRelatives": False}, cdp.session_id) for element in elements)
        answers = await asyncio.gather(*asked, return_exceptions=True)  # an element may have gone meanwhile
        trees.ax_tree["nodes"] = [node for answer in answers if isinstance(answer, dict) for node in answer["nodes"]]
        return trees


class _Actions(default_action_watchdog.DefaultActionWatchdog):
    """Downloads are the session's Browser's, so a click need not wait half a second in case one starts."""

    async def _execute_click_with_download_detection(self, click_coro: Any, *_: Any, **__: Any) -> Any:
        return await click_coro

    def _is_print_related_element(self, element_node: Any) -> bool:
        return False


@cache
def _profile() -> BrowserProfile:
    """Unvalidated, because its validators make temporary folders that nothing removes."""
    profile = BrowserProfile.model_construct(enable_default_extensions=False, highlight_elements=False, headless=True)
    profile.viewport = None
    return profile


class _Handled:
    """As much of a dispatched event as browser-use's actions use."""

    def __init__(self, task: asyncio.Task[Any]) -> None:
        self._task = task

    def __await__(self) -> Generator[Any, None, Any]:
        return asyncio.wait([self._task]).__await__()

    async def event_result(self, **_: Any) -> Any:
        return await self._task


class _DirectBus(ResilientEventBus):
    """Runs handlers at once. The stock bus has one lock for the whole process, and gives up on a click after seconds,
    while a click here may wait minutes for an approval."""

    def __init__(self) -> None:
        super().__init__(name=f"Direct_{uuid4().hex}")
        self.running: set[asyncio.Task[Any]] = set()

    def dispatch(self, event: Any) -> Any:
        task = asyncio.create_task(self._handle(event))
        self.running.add(task)
        task.add_done_callback(self._forget)
        return _Handled(task)

    async def _handle(self, event: Any) -> Any:
        async with asyncio.timeout(_READING_SECONDS if event.event_type == "BrowserStateRequestEvent" else None):
            results = [await cast(Any, handler)(event) for handler in self.handlers.get(event.event_type, ())]
        return next((result for result in results if result is not None), None)

    def _forget(self, task: asyncio.Task[Any]) -> None:
        self.running.discard(task)
        if not task.cancelled():
            task.exception()  # whoever wants it has the task


class Attachment(BrowserSession):
    """browser-use's hold on a Chromium that Remit launched and guards. `reset` lets go, and leaves the tabs open."""

    hide: Callable[[str], str] = str
    address: Callable[[], Awaitable[str]]
    _cloud_browser_client: Any = PrivateAttr(default=None)

    @classmethod
    def create(cls, hide: Callable[[str], str], address: Callable[[], Awaitable[str]]) -> "Attachment":
        profile = _profile().model_copy()
        return cls.model_construct(browser_profile=profile, event_bus=_DirectBus(), hide=hide, address=address)

    async def get_current_page_url(self) -> str:
        """A popup that its opener fills has the opener's address. As about:blank, it would not be read at all."""
        return await self.address()

    async def attach(self, cdp_url: str) -> None:
        await self.attach_all_watchdogs()
        await self.connect(cdp_url)
        self._intentional_stop = True  # never reconnect: a Chromium that went away has lost its guard too
        cast(Any, self.cdp_client)._cdp_request_timeout_s = None  # a page that waits for an approval answers nothing

    async def attach_all_watchdogs(self) -> None:
        """Leaves out those that accept dialogs, load a remote logo, grant permissions, fetch PDFs and save cookies."""
        self._default_action_watchdog = _Actions(event_bus=self.event_bus, browser_session=self)
        self._default_action_watchdog.attach_to_session()
        self._dom_watchdog = DOMWatchdog(event_bus=self.event_bus, browser_session=self)
        self._dom_watchdog._dom_service = _NearDom(self, cross_origin_iframes=True)
        self._dom_watchdog.attach_to_session()

    async def get_browser_state_summary(self, *_: Any, **__: Any) -> BrowserStateSummary:
        """Takes no screenshot. Collecting garbage while a large page's objects are made would double the time."""
        for pause in _EMPTY_PAGE_PAUSES:
            await asyncio.sleep(pause)
            gc.disable()
            try:
                state = await super().get_browser_state_summary(include_screenshot=False)
            finally:
                gc.enable()
            if state.dom_state.selector_map or (state.dom_state._root and state.dom_state.llm_representation().strip()):
                break
        for tab in state.tabs:
            tab.title = self.hide(tab.title)  # before it is cut short, which could leave half a secret
        return state

    async def open_tab(self) -> str:
        return await self._cdp_create_new_page()

    async def reset(self) -> None:
        for task in list(cast(_DirectBus, self.event_bus).running):
            task.cancel()
        await super().reset()


class _Unseen:
    """Stands in for the page where an assembly may not read it, so that no browser is needed."""

    id = "none"
    agent_focus_target_id = None
    llm_screenshot_size = None

    @property
    def browser_profile(self) -> BrowserProfile:
        return _profile()

    async def wait_if_captcha_solving(self) -> None:
        return None

    async def get_browser_state_summary(self, **_: Any) -> BrowserStateSummary:
        return BrowserStateSummary(dom_state=SerializedDOMState(None, {}), url="", title="", tabs=[])


@cache
def stock_tools() -> tools_service.Tools[None]:
    """Built once, because it takes longer than a step. Only the actions in Remit's own table are ever called."""
    return tools_service.Tools()


class _AnyAction(ActionModel):
    model_config = ConfigDict(extra="allow")


class GovernedAgent(Agent[None, Any]):
    """browser-use's Agent, with Remit as its model and as its hands. It serves one assembly and is then thrown away.

    It reads the page, keeps the history and warns of loops. It runs no action, and writes no file, itself.
    """

    def __init__(
        self,
        task: str,
        page: Attachment | None,
        think: Callable[[str], Awaitable[Reply]],
        act: Callable[[Reply], Awaitable[list[Result]]],
    ) -> None:
        self._think, self._act = think, act
        model = SimpleNamespace(model="remit", provider="remit", ainvoke=None, _verified_api_keys=True)
        super().__init__(
            task,
            llm=cast(Any, model),
            browser_session=cast(Any, page or _Unseen()),
            tools=stock_tools(),
            override_system_message="",
            use_vision=False,
            use_judge=False,
            flash_mode=True,
            directly_open_url=False,
            message_compaction=False,
            final_response_after_failure=False,
            enable_signal_handler=False,
            max_history_items=60,
        )
        self.has_downloads_path = False

    async def advance(self) -> None:
        await self.step(AgentStepInfo(self.state.n_steps - 1, max_steps=1_000_000))  # the session keeps the budget

    async def _get_next_action(self, browser_state_summary: BrowserStateSummary) -> None:
        self._reply = await self._think("\n".join(message.text for message in self.message_manager.get_messages()))
        actions: list[ActionModel] = [
            _AnyAction.model_validate({call.name: call.arguments}) for call in self._reply.calls
        ]
        self.state.last_model_output = AgentOutput.model_construct(memory=self._reply.memory, action=actions)

    async def _execute_actions(self) -> None:
        self.state.last_result = [
            ActionResult(
                long_term_memory=result.text, extracted_content=result.once, include_extracted_content_only_once=True
            )
            for result in await self._act(self._reply)
        ]

    async def _handle_step_error(self, error: Exception) -> None:
        raise error

    async def _finalize(self, browser_state_summary: BrowserStateSummary | None) -> None:
        self.state.n_steps += 1

    async def _update_action_models_for_page(self, page_url: str) -> None:
        """The schema is Remit's own, so no pydantic models are rebuilt."""

    def _setup_action_models(self) -> None:
        pass

    def _set_screenshot_service(self) -> None:
        pass

    def _set_file_system(self, file_system_path: str | None = None) -> None:
        self.file_system = cast(Any, None)
