"""How much one request may spend."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from remit.agent.ports import GaveUp, Limits
from remit.language import gettext as _


class Budget:
    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._waits = 0
        self._waited = self._waiting_since = 0.0
        self.renew()

    def renew(self) -> None:
        self._steps = self._tokens = 0
        self._began = self._working_clock()

    @property
    def seconds_waited(self) -> float:
        return self._waited + (time.monotonic() - self._waiting_since if self._waits else 0)

    @contextmanager
    def waiting(self) -> Iterator[None]:
        """Stops the clock while people are being waited for."""
        if not self._waits:
            self._waiting_since = time.monotonic()
        self._waits += 1
        try:
            yield
        finally:
            self._waited, self._waiting_since = self.seconds_waited, time.monotonic()
            self._waits -= 1

    def spend_tokens(self, tokens: int) -> None:
        self._tokens += tokens

    def spend_step(self) -> None:
        self._steps += 1
        if self._steps > self._limits.steps:
            raise GaveUp(_("Stopped after {limit} steps, which is the limit.").format(limit=self._limits.steps))
        if self._tokens >= self._limits.tokens:
            raise GaveUp(_("Stopped after {limit} tokens, which is the limit.").format(limit=self._limits.tokens))
        self.check_time()

    def check_time(self) -> None:
        if self._working_clock() - self._began > self._limits.seconds:
            raise GaveUp(_("Stopped after {limit:g} seconds, which is the limit.").format(limit=self._limits.seconds))

    def _working_clock(self) -> float:
        return time.monotonic() - self.seconds_waited
