"""Captures a login by letting the person sign in by hand, for systems that declared steps cannot sign in to."""

from collections.abc import Awaitable, Callable

from remit.agent.browser import Browser
from remit.agent.browser.storage import State
from remit.policy import urls
from remit.policy.compiled import Policy
from remit.policy.request import Request


async def capture_login(
    policy: Policy,
    key: str,
    signed_in: Callable[[Browser], Awaitable[object]],
    on_refused: Callable[[str], object],
    *,
    executable: str | None = None,
    headless: bool = False,
) -> State:
    """The person's own hands are at work, so any request may go to the system's origins, and none elsewhere."""
    system = policy.systems[key]
    origins = {*policy.origins_of(key), *system.extra_origins, *(read.origin for read in system.reads if read.origin)}

    async def judge(request: Request, background: bool) -> bool:
        address = urls.parse(request.url)
        allowed = address is not None and not origins.isdisjoint(urls.origin_patterns(address.origin))
        if address and not (allowed or background):
            on_refused(address.origin)
        return allowed

    browser = await Browser.launch(origins=origins, judge=judge, confirm=None, executable=executable, headless=headless)
    try:
        await browser.goto(system.start_url)
        await signed_in(browser)
        return await browser.state(origins)
    finally:
        await browser.close()
