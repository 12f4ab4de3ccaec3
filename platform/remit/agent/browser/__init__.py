"""One Chromium for each session, from which no request leaves unjudged."""

from remit.agent.browser.guarded import Browser
from remit.agent.browser.process import start_ahead, sweep

__all__ = ["Browser", "start_ahead", "sweep"]
