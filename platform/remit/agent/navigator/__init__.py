"""The decider that lets a language model work in the page, on browser-use's Agent. Importing it takes seconds."""

import gc
import importlib

from remit.agent.models.providers import trusted_certificates
from remit.agent.navigator.decider import Navigator
from remit.agent.navigator.internals import stock_tools

__all__ = ["Navigator", "preload"]


def preload() -> None:
    """Does a worker's one-off work before its first session."""
    for module in ("browser_use.llm.openai.chat", "browser_use.llm.anthropic.chat", "openai.resources.chat"):
        importlib.import_module(module)
    stock_tools()
    trusted_certificates()
    gc.freeze()  # or every full collection walks these libraries' million objects
