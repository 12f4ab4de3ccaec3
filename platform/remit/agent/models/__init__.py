"""Language models, through browser-use's own clients. Importing this package does not import browser-use."""

from remit.agent.models.asking import ask_model, check_connection
from remit.agent.models.presets import PRESETS
from remit.agent.models.replies import BadReply

__all__ = ["PRESETS", "BadReply", "ask_model", "check_connection"]
