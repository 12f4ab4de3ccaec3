"""Budgets and waits of sessions."""

from remit_site.settings.environment import env

# Budgets, for each request in a session.
REMIT_MAX_STEPS = env.int("REMIT_MAX_STEPS", 40)
REMIT_MAX_SECONDS = env.float("REMIT_MAX_SECONDS", 600)
REMIT_MAX_TOKENS = env.int("REMIT_MAX_TOKENS", 400_000)
REMIT_SESSIONS_PER_PERSON = env.int("REMIT_SESSIONS_PER_PERSON", 250)  # that have not ended

REMIT_CHROMIUM = env.str("REMIT_CHROMIUM", "") or None
REMIT_SCREENSHOTS = env.bool("REMIT_SCREENSHOTS", True)

REMIT_WAIT_SECONDS = env.float("REMIT_WAIT_SECONDS", 900)  # for an answer, or in a pause
REMIT_LINGER_SECONDS = env.float("REMIT_LINGER_SECONDS", 120)  # that a browser is kept for a follow-up
REMIT_IDLE_BROWSERS = env.int("REMIT_IDLE_BROWSERS", 3)  # the most that are so kept, over all workers
REMIT_PARKED_PER_WORKER = env.int("REMIT_PARKED_PER_WORKER", 25)  # sessions that wait for people in one process
REMIT_STALE_SECONDS = env.float("REMIT_STALE_SECONDS", 30)  # without a heartbeat, before a worker counts as lost
REMIT_OLD_RULES_HOURS = env.float("REMIT_OLD_RULES_HOURS", 8)  # that a session on a replaced revision takes follow-ups

# 0 keeps them for ever.
REMIT_TRACE_DAYS = env.int("REMIT_TRACE_DAYS", 400)
REMIT_SCREENSHOT_DAYS = env.int("REMIT_SCREENSHOT_DAYS", 14)
