"""`mcp` controllers: one tool of an MCP server, over Streamable HTTP. No configuration can start a process."""

import json
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Any, TypeVar

from remit.capabilities.executors.call import Call
from remit.capabilities.executors.responses import code_of
from remit.capabilities.outcome import ErrorCode, Failure
from remit.capabilities.parameters import properties
from remit.language import gettext as _

if TYPE_CHECKING:
    from mcp.client import Client

T = TypeVar("T")


async def run(call: Call) -> Any:
    spec = call.controller.mcp
    assert spec is not None
    token = await call.env.secret(spec.secret) if spec.secret else None
    declared = properties(call.controller)
    arguments = {name: value for name, value in call.values.items() if name in declared or name in call.arguments}
    result = await with_server(spec.url, token, lambda client: client.call_tool(spec.tool, arguments))
    text = "\n".join(part.text for part in result.content if part.type == "text")
    if result.is_error:
        raise Failure(next((code for code in ErrorCode if code in text), ErrorCode.UPSTREAM_ERROR), text[:300])
    if (data := result.structured_content) is not None:
        return data["result"] if isinstance(data, dict) and list(data) == ["result"] else data
    try:
        return json.loads(text)
    except ValueError:
        return text


async def with_server(url: str, token: str | None, use: Callable[["Client"], Awaitable[T]]) -> T:
    import httpx2
    from mcp.client import Client
    from mcp.client.streamable_http import streamable_http_client

    statuses: list[int] = []

    async def note(response: httpx2.Response) -> None:
        if response.request.method == "POST":
            statuses.append(response.status_code)

    headers = {"Authorization": f"Bearer {token}"} if token else {}
    try:
        async with (
            httpx2.AsyncClient(headers=headers, timeout=None, trust_env=False, event_hooks={"response": [note]}) as web,
            Client(streamable_http_client(url, http_client=web)) as client,
        ):
            return await use(client)
    except Exception as error:
        cause: BaseException = error
        while isinstance(cause, BaseExceptionGroup):
            cause = cause.exceptions[0]
        code = code_of(statuses[-1]) if statuses and statuses[-1] != 404 else ErrorCode.UPSTREAM_ERROR
        message = _("The MCP server at {url} failed: {cause}")
        raise Failure(code, message.format(url=url, cause=str(cause)[:300] or type(cause).__name__)) from None
