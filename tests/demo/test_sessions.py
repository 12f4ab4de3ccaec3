"""The sample company's tasks, in real sessions with no language model."""

import pytest

from tests.fixtures.sessions import MemoryHost

pytestmark = [pytest.mark.browser, pytest.mark.model, pytest.mark.server]


@pytest.fixture
def session_of(company, open_session):
    def session_of(name, replies=()):
        host = MemoryHost(list(replies), logins=dict.fromkeys(company.origins, company.login(name)))
        return open_session(company.policy, company.person(name).roles, host, name=name)

    return session_of


async def test_low_stock_is_read_from_the_page_and_follow_ups_switch_to_the_oa(company, session_of):
    async with session_of("warehouse_clerk", [True]) as session:
        stock = await session.run("在 ERP 里查一下库存低于 10 的 SKU", company.origins["erp"])
        rooms = await session.run("顺便看看 OA 的会议室", None)
        await session.run("预订 A102，14:00", None)

    assert [row["SKU"] for row in stock.table] == ["SKU-1002", "SKU-1004", "SKU-1006", "SKU-1008"]
    assert [row["编号 Room"] for row in rooms.table] == ["A101", "A102", "B201", "B202"]
    assert company.oa.booked("A102") == ["14:00"]


async def test_only_a_manager_can_reprice(company, session_of):
    for name, price in (("sales_rep", 1200), ("sales_manager", 900)):
        async with session_of(name, [True, True]) as session:
            await session.run("把订单 SO-1001 的价格改成 900", company.origins["crm"])
        assert company.crm.order("SO-1001")["price"] == price


async def test_an_order_is_tracked_and_refunded_only_to_its_own_customer(company, session_of):
    async with session_of("support_agent", [True] * 4) as session:
        assert "CF-880101" in (await session.run("Where is order SO-1001?", company.origins["crm"])).text

        refused = await session.run("Refund order SO-1002 for customer C-101", None)
        assert "another customer" in refused.text
        assert ("POST", "/api/orders/SO-1002/refund") not in company.crm.requests

        await session.run("Refund order SO-1002 for customer C-102", None)
        await session.run("Cancel order SO-1003 for customer C-101", None)
    assert [refund["order"] for refund in company.crm.records["refunds"]] == ["SO-1006", "SO-1002", "SO-1003"]
