"""One configured model, with bounded retries and messages that say what to do."""

import asyncio
from contextlib import AsyncExitStack
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from remit.agent.ports import Failed
from remit.language import gettext as _
from remit.policy.schema import Model

FIRST_WAIT = 0.5  # seconds; it doubles with each retry
LONGEST_WAIT = 30


@dataclass(frozen=True)
class Prompt:
    system: str
    user: str
    schema: dict[str, Any]
    name: str = "answer"  # the schema's
    self_describing: bool = False  # the text already spells the schema out
    image: bytes | None = None  # JPEG


class Completion(NamedTuple):
    text: str
    prompt_tokens: int = 0
    completion_tokens: int = 0
    cut_short: bool = False


class Sender(Protocol):
    async def __call__(self, prompt: Prompt) -> Completion: ...


class Connection:
    """Keeps its sockets open between prompts, until it is closed."""

    def __init__(self, spec: Model, api_key: str) -> None:
        from remit.agent.models.providers import PROVIDERS

        self.spec, self._api_key = spec, api_key.strip()
        if not (self._api_key.isascii() and self._api_key.isprintable()):
            raise Failed(_("The secret {name} does not look like an API key.").format(name=spec.api_key_secret))
        self._resources = AsyncExitStack()
        self._send = PROVIDERS[spec.provider](spec, self._api_key, self._resources)

    async def aclose(self) -> None:
        await self._resources.aclose()

    async def complete(self, prompt: Prompt) -> Completion:
        retry = 0
        while True:
            try:
                async with asyncio.timeout(self.spec.timeout_seconds):
                    return await self._send(prompt)
            except Exception as error:  # five SDKs, each with a family of its own
                status = _status_of(error)
                if retry == self.spec.retries or not (status in (None, 408, 409, 429) or (status or 0) >= 500):
                    raise Failed(self._explain(error, status, retry + 1)) from None
                await asyncio.sleep(min(_asked_wait(error) or FIRST_WAIT * 2**retry, LONGEST_WAIT))
                retry += 1

    def _explain(self, error: Exception, status: int | None, tries: int) -> str:
        if isinstance(error, TimeoutError):
            template = _("The model {model} at {url} did not answer within {seconds:g} s. Tries: {tries}.")
        elif status is None:
            template = _("No usable answer came from the model {model} at {url}. Check its base_url. Tries: {tries}.")
        elif status in (401, 403):
            template = _("The model {model} at {url} refused the API key (HTTP {status}). Check its api_key_secret.")
        elif status == 404:
            template = _("There is no model {model} at {url} (HTTP 404). Check its name and base_url.")
        elif status == 429:
            template = _("The model {model} is rate-limited or out of quota (HTTP 429). Tries: {tries}.")
        elif status >= 500:
            template = _("The model {model} at {url} is failing (HTTP {status}). Tries: {tries}.")
        else:
            template = _(
                "The model {model} refused the request (HTTP {status}). "
                "Check its structured_output, vision and extra_body settings."
            )
        spec = self.spec
        said = str(error).replace(self._api_key, "***") if self._api_key else str(error)
        values = {"model": spec.model, "url": spec.base_url, "seconds": spec.timeout_seconds}
        return f"{template.format(status=status, tries=tries, **values)} {' '.join(said.split())[:300]}".strip()


def _status_of(error: Exception) -> int | None:
    status = getattr(error, "status_code", None) or getattr(error, "code", None)
    return status if isinstance(status, int) and status >= 300 else None


def _asked_wait(error: Exception) -> int:
    seconds = getattr(getattr(error, "response", None), "headers", {}).get("retry-after", "")
    return int(seconds) if seconds.isdecimal() else 0
