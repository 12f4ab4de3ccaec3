"""The tools of an MCP server, as controllers."""

import asyncio
from typing import TYPE_CHECKING

from remit.capabilities.executors.mcp import with_server
from remit.capabilities.importing.operation import Operation, checked, described, key_for
from remit.capabilities.outcome import Failure
from remit.errors import Unavailable
from remit.language import gettext as _

if TYPE_CHECKING:
    from mcp.client import Client
    from mcp_types import Tool

SECONDS = 30


def operations(
    url: str, system: str, *, token: str | None = None, secret: str | None = None, owner: str = ""
) -> list[Operation]:
    """`secret` names the stored secret that the controllers will use, and `token` is its value."""
    try:
        tools = asyncio.run(asyncio.wait_for(with_server(url, token, _all_tools), SECONDS))
    except Failure as failure:
        raise Unavailable(failure.message) from None
    except TimeoutError:
        raise Unavailable(_("The MCP server at {url} did not answer.").format(url=url)) from None
    return checked(_operation(tool, url, system, secret, owner) for tool in tools)


async def _all_tools(client: "Client") -> list["Tool"]:
    page = await client.list_tools()
    tools = list(page.tools)
    while page.next_cursor:
        page = await client.list_tools(cursor=page.next_cursor)
        tools += page.tools
    return tools


def _operation(tool: "Tool", url: str, system: str, secret: str | None, owner: str) -> Operation:
    hints = tool.annotations
    reads = bool(hints and hints.read_only_hint)
    destroys = not reads and not (hints and hints.destructive_hint is False)  # the protocol's own default
    summary = tool.description or tool.title or tool.name
    controller = {
        "description": described(system, summary),
        "owner": owner,
        "version": "1.0.0",
        "allowed_business_systems": [system],
        "parameters": tool.input_schema,
        "side_effects": "read_only" if reads else "write_global",
        "danger_level": "low" if reads else "high" if destroys else "medium",
        "mcp": {"url": url, "tool": tool.name, "secret": secret},
    }
    return Operation(key_for(system, tool.name), tool.name, tool.name, summary, controller=controller)
