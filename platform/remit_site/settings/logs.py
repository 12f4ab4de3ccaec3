"""Logs go to standard error, as lines or as JSON."""

from typing import Any

from remit_site.settings.environment import env

LOGGING: dict[str, Any] = {
    "version": 1,
    "disable_existing_loggers": False,
    "filters": {"request_id": {"()": "remit_site.operations.logs.RequestIdFilter"}},
    "formatters": {
        "text": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"},
        "json": {
            "()": "pythonjsonlogger.json.JsonFormatter",
            "format": "%(levelname)s %(name)s %(message)s %(request_id)s",
            "rename_fields": {"levelname": "level", "name": "logger"},
            "timestamp": True,
            "json_ensure_ascii": False,
        },
    },
    "handlers": {
        "stderr": {
            "class": "logging.StreamHandler",
            "formatter": env.str("REMIT_LOG_FORMAT", "text"),
            "filters": ["request_id"],
        }
    },
    "root": {"handlers": ["stderr"], "level": env.str("REMIT_LOG_LEVEL", "WARNING").upper()},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        # Below this level these log URLs, typed text and prompts, before Remit has hidden the secrets in them.
        **{
            name: {"level": "WARNING"}
            for name in ("httpx", "httpx2", "httpcore", "httpcore2", "openai", "anthropic", "cdp_use", "websockets")
        },
    },
}
