"""Sets up browser-use's client for each provider.

Each is given its address and a key outright, because the SDKs otherwise take them from the environment. Each is asked
for plain text, which Remit parses and validates itself whether or not the provider honoured the schema.
"""

import base64
import json
import ssl
from collections.abc import Callable
from contextlib import AsyncExitStack
from dataclasses import replace
from functools import cache
from typing import Any

import httpx
import httpx2
from browser_use.llm.base import BaseChatModel
from browser_use.llm.exceptions import ModelProviderError
from browser_use.llm.messages import (
    BaseMessage,
    ContentPartImageParam,
    ContentPartTextParam,
    ImageURL,
    SystemMessage,
    UserMessage,
)

from remit.agent.models.connection import Completion, Prompt, Sender
from remit.policy.schema import Model

NO_KEY = "none"
_AZURE_VERSION = "2024-12-01-preview"
_OLLAMA_FIELDS = ("think", "keep_alive")  # the rest of extra_body are its model options


@cache
def trusted_certificates() -> ssl.SSLContext:
    """Shared, because loading them takes longer than a local model's reply."""
    return httpx.create_ssl_context()


class _Http(httpx2.AsyncClient):
    """Adds the fields that browser-use's clients have no setting for to each request's body."""

    fields: dict[str, Any]

    def __init__(self, resources: AsyncExitStack) -> None:
        super().__init__(verify=trusted_certificates(), timeout=None)
        resources.push_async_callback(self.aclose)

    async def send(self, request: httpx2.Request, **options: Any) -> httpx2.Response:
        body = {name: value for name, value in (json.loads(request.content) | self.fields).items() if value is not None}
        unwanted = ("content-length", "openai-organization", "openai-project")  # the last two are the environment's
        headers = {name: value for name, value in request.headers.items() if name not in unwanted}
        request = httpx2.Request(request.method, request.url, headers=headers, json=body)
        options["follow_redirects"] = False
        return await super().send(request, **options)


def _messages(spec: Model, prompt: Prompt) -> list[BaseMessage]:
    system = prompt.system
    if not prompt.self_describing:
        # Local servers turn a schema into a grammar, and never show it to the model.
        schema = json.dumps(prompt.schema, ensure_ascii=False, separators=(",", ":"))
        system += f"\n\nReply with one JSON object that fits this schema:\n{schema}"
    content: str | list[ContentPartTextParam | ContentPartImageParam] = prompt.user
    if prompt.image and spec.vision:
        url = "data:image/jpeg;base64," + base64.b64encode(prompt.image).decode()
        image = ContentPartImageParam(image_url=ImageURL(url=url, media_type="image/jpeg"))
        content = [ContentPartTextParam(text=prompt.user), image]
    return [SystemMessage(content=system, cache=True), UserMessage(content=content)]


async def _invoke(client: BaseChatModel, spec: Model, prompt: Prompt) -> Completion:
    try:
        reply = await client.ainvoke(_messages(spec, prompt))
    except ModelProviderError as error:
        # The wrapper calls every fault a 502. The SDK's own error has the true status and headers.
        raise error.__cause__ or error from None
    tokens = (reply.usage.prompt_tokens, reply.usage.completion_tokens) if reply.usage else (0, 0)
    cut_short = (reply.stop_reason or "").lower().endswith(("length", "max_tokens"))
    return Completion(reply.completion, *tokens, cut_short)


def _like_openai(client: BaseChatModel, http: _Http, spec: Model) -> Sender:
    async def send(prompt: Prompt) -> Completion:
        # Not strict: that mode refuses optional fields, which controllers' own schemas have.
        schema = {"name": prompt.name, "strict": False, "schema": prompt.schema}
        formats = {
            "json_schema": {"type": "json_schema", "json_schema": schema},
            "json_object": {"type": "json_object"},
        }
        http.fields = {"response_format": formats.get(spec.structured_output), **spec.extra_body}
        return await _invoke(client, spec, prompt)

    return send


def _openai(spec: Model, api_key: str, resources: AsyncExitStack) -> Sender:
    from browser_use.llm.openai.chat import ChatOpenAI

    http: Any = _Http(resources)
    client = ChatOpenAI(
        spec.model,
        base_url=spec.base_url,
        api_key=api_key or NO_KEY,
        http_client=http,
        max_retries=0,
        frequency_penalty=None,
    )
    return _like_openai(client, http, spec)


def _azure(spec: Model, api_key: str, resources: AsyncExitStack) -> Sender:
    from browser_use.llm.azure.chat import ChatAzureOpenAI
    from openai import AsyncAzureOpenAI

    http: Any = _Http(resources)
    sdk = AsyncAzureOpenAI(
        azure_endpoint=str(spec.base_url),
        api_key=api_key or NO_KEY,
        api_version=spec.api_version or _AZURE_VERSION,
        http_client=http,
        max_retries=0,
    )
    client = ChatAzureOpenAI(spec.model, client=sdk, use_responses_api=False, frequency_penalty=None)
    return _like_openai(client, http, spec)


def _anthropic(spec: Model, api_key: str, resources: AsyncExitStack) -> Sender:
    from browser_use.llm.anthropic.chat import ChatAnthropic

    http: Any = _Http(resources)
    http.fields = spec.extra_body
    address = str(spec.base_url).rstrip("/").removesuffix("/v1")
    client = ChatAnthropic(spec.model, base_url=address, api_key=api_key or NO_KEY, http_client=http, max_retries=0)
    return lambda prompt: _invoke(client, spec, prompt)


def _gemini(spec: Model, api_key: str, resources: AsyncExitStack) -> Sender:
    from browser_use.llm.google.chat import ChatGoogle

    http = httpx.AsyncClient(verify=trusted_certificates(), timeout=None)
    resources.push_async_callback(http.aclose)
    options: Any = {"base_url": spec.base_url, "httpx_async_client": http, "extra_body": spec.extra_body or None}
    client = ChatGoogle(spec.model, api_key=api_key or NO_KEY, vertexai=False, http_options=options, max_retries=1)
    client.get_client()

    async def send(prompt: Prompt) -> Completion:
        config: Any = {} if spec.structured_output == "prompt" else {"response_mime_type": "application/json"}
        if spec.structured_output == "json_schema":
            config["response_json_schema"] = prompt.schema
        return await _invoke(replace(client, config=config), spec, prompt)

    return send


def _ollama(spec: Model, api_key: str, resources: AsyncExitStack) -> Sender:
    from browser_use.llm.ollama.chat import ChatOllama
    from browser_use.llm.ollama.serializer import OllamaMessageSerializer

    transport = httpx.AsyncHTTPTransport(verify=trusted_certificates())
    resources.push_async_callback(transport.aclose)
    headers = {"authorization": f"Bearer {api_key or NO_KEY}"}
    settings = {"headers": headers, "transport": transport, "follow_redirects": False}
    sdk: Any = ChatOllama(spec.model, host=spec.base_url, client_params=settings).get_client()
    fields = {name: value for name, value in spec.extra_body.items() if name in _OLLAMA_FIELDS}
    options = {name: value for name, value in spec.extra_body.items() if name not in _OLLAMA_FIELDS}

    async def send(prompt: Prompt) -> Completion:
        # ChatOllama.ainvoke throws the token counts away.
        messages = OllamaMessageSerializer.serialize_messages(_messages(spec, prompt))
        form = {"json_schema": prompt.schema, "json_object": "json"}.get(spec.structured_output)
        reply = await sdk.chat(spec.model, messages, format=form, options=options, **fields)
        tokens = (reply.prompt_eval_count or 0, reply.eval_count or 0)
        return Completion(reply.message.content or "", *tokens, reply.done_reason == "length")

    return send


PROVIDERS: dict[str, Callable[[Model, str, AsyncExitStack], Sender]] = {
    "openai": _openai,
    "azure": _azure,
    "anthropic": _anthropic,
    "gemini": _gemini,
    "ollama": _ollama,
}
