import json
import socket
import threading
import time
from pathlib import Path

import pytest

from remit.capabilities.importing import mcp, openapi
from remit.capabilities.importing.operation import as_parts, choose
from remit.errors import Refused, Unavailable
from remit.policy.compiled import Policy
from remit.policy.schema import dump
from remit.policy.validation import validate
from tests.capabilities.shop import calls, shop

PETS = Path(__file__).with_name("pets.yaml").read_bytes()


def with_parts(config, parts):
    data = dump(config)
    for (section, key), part in parts.items():
        data.setdefault(section, {})[key] = part
    return validate(data)


def imported(url, operations):
    config = shop(url, "{}").config
    return Policy(with_parts(config, as_parts(config, "shop", operations)))


def test_operations_become_controllers_and_what_cannot_be_imported_says_why():
    listing, adding, replacing, removing = openapi.operations(PETS, "shop", secret="pets")
    assert listing.controller["http"] == {
        "path": "/v2/pets",
        "query": {"filter[country]": "{filter_country}", "limit": "{limit}"},
        "headers": {"X-Key": "{secret}"},
        "secret": "pets",
    }
    assert listing.controller["parameters"]["properties"]["filter_country"]["enum"] == ["no", "se"]
    assert list(adding.controller["parameters"]["properties"]) == ["name", "born", "mother"]
    assert (removing.key, removing.controller["danger_level"]) == ("shop_delete_pets_pet_id", "high")
    assert "other.yaml" in replacing.skipped


def test_paths_start_at_the_systems_base_url():
    listing = openapi.operations(PETS, "shop", base_url="https://shop.test/v2")[0]
    assert listing.controller["http"]["path"] == "/pets"


@pytest.mark.model
async def test_an_imported_controller_sends_only_what_it_is_given(small_site, converse):
    site = small_site({"/v2/pets": {"id": 1}})
    policy = imported(site.url, choose(openapi.operations(PETS, "shop"), ["addPet", "GET /pets"]))
    await converse(policy, site.url, "Add a pet name=Rex", replies=[True])
    assert site.requests == [("POST", "/v2/pets", {"name": "Rex"})]


def test_importing_again_keeps_what_editors_decided():
    operations = choose(openapi.operations(PETS, "shop"), ["addPet"])
    config = imported("https://shop.test", operations).config
    limited = dump(config.controllers["shop_add_pet"]) | {"allowed_roles": ["boss"], "http": {"path": "/old"}}
    config = with_parts(config, {("controllers", "shop_add_pet"): limited})
    again = as_parts(config, "shop", operations)["controllers", "shop_add_pet"]
    assert (again["allowed_roles"], again["http"]["path"]) == (["boss"], "/v2/pets")


@pytest.mark.parametrize("content", [b"", b"[1]", b"a: [", b"\xff\xfe\x00", b'{"openapi": "3.0.0"}', b"[" * 100_000])
def test_what_is_not_an_api_document_is_refused(content):
    with pytest.raises(Refused):
        openapi.operations(content, "shop")


def test_a_name_that_fits_no_operation_is_refused():
    with pytest.raises(Refused, match="feedPet"):
        choose(openapi.operations(PETS, "shop"), ["addPet", "feedPet"])


def test_a_malformed_operation_does_not_stop_the_others():
    paths = {"/a": {"get": {"parameters": [{"name": "x"}]}}, "/b": {"get": {}}}
    broken, whole = openapi.operations(json.dumps({"swagger": "2.0", "paths": paths}).encode(), "shop")
    assert (bool(broken.skipped), whole.skipped) == (True, "")


@pytest.fixture
def mcp_url():
    import uvicorn
    from mcp.server import MCPServer
    from mcp.server.mcpserver.exceptions import ToolError
    from mcp_types import ToolAnnotations

    tools = MCPServer("depot", log_level="CRITICAL")

    @tools.tool(annotations=ToolAnnotations(read_only_hint=True))
    def count_stock(sku: str) -> list[dict[str, str | int]]:
        """Counts the stock of one SKU."""
        if sku != "SKU-1":
            raise ToolError("NOT_FOUND: no such SKU")
        return [{"sku": sku, "left": 4}]

    @tools.tool()
    def scrap(sku: str) -> str:
        """Writes off damaged goods."""
        return sku

    with socket.create_server(("127.0.0.1", 0)) as listener:
        server = uvicorn.Server(uvicorn.Config(tools.streamable_http_app(), log_config=None))
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        while not server.started:
            time.sleep(0.01)
        yield f"http://127.0.0.1:{listener.getsockname()[1]}/mcp"
        server.should_exit = True
        thread.join()


@pytest.mark.model
@pytest.mark.server
async def test_the_tools_of_an_mcp_server_are_imported_and_called(mcp_url, converse):
    import asyncio

    operations = await asyncio.to_thread(mcp.operations, mcp_url, "shop")
    policy = imported("https://shop.test", operations)
    assert policy.controllers["shop_scrap"].needs_approval
    answer, host = await converse(policy, "https://shop.test", "Count the stock of SKU-2", "Count the stock of SKU-1")
    assert calls(host) == [("shop_count_stock", "NOT_FOUND"), ("shop_count_stock", "")]
    assert answer.table == [{"sku": "SKU-1", "left": 4}]


def test_a_server_that_does_not_speak_mcp_is_reported(small_site):
    with pytest.raises(Unavailable, match="MCP server"):
        mcp.operations(small_site({}).url, "shop")
