"""Evals and their notifications."""

from remit_site.settings.environment import env

# How many cases of a full run hold a session worker at once. The rest stay free for people.
REMIT_EVAL_PARALLEL = env.int("REMIT_EVAL_PARALLEL", 2)

_mail = env.email_url("REMIT_EMAIL_URL", default="smtp://localhost:25")
EMAIL_BACKEND = _mail["EMAIL_BACKEND"]
EMAIL_HOST = _mail["EMAIL_HOST"]
EMAIL_PORT = _mail["EMAIL_PORT"] or 25
EMAIL_HOST_USER = _mail["EMAIL_HOST_USER"] or ""
EMAIL_HOST_PASSWORD = _mail["EMAIL_HOST_PASSWORD"] or ""
EMAIL_USE_TLS = _mail.get("EMAIL_USE_TLS", False)
EMAIL_USE_SSL = _mail.get("EMAIL_USE_SSL", False)
EMAIL_TIMEOUT = 20
DEFAULT_FROM_EMAIL = env.str("REMIT_EMAIL_FROM", "remit@localhost")
