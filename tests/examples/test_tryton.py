import httpx
import pytest

from tests.fixtures.model_server import call, click, navigate, type_into

pytestmark = [pytest.mark.browser, pytest.mark.model, pytest.mark.slow]
SAVE = click("title=Save id=save")


def sale(url, number):
    asked = {
        "id": 1,
        "method": "model.sale.sale.read",
        "params": [[number], ["state", "description", "total_amount"], {}],
    }
    [found] = httpx.post(f"{url}/erp/rpc/", json=asked, auth=("lena", "sample-pass-1"), timeout=60).json()["result"]
    return found["state"], found["description"], float(found["total_amount"]["decimal"])


def screen(url, number):
    return navigate(f"{url}/#erp/model/sale.sale/{number}")


async def test_a_junior_reads_and_edits_a_description(tryton, work):
    url, config = tryton
    reads = [call("tryton_order", reference="PO-7001"), call("tryton_low_stock", below=10), call("tryton_orders")]

    host = await work(
        config, "junior", url, *reads, screen(url, 3), type_into("description", "Deliver after 2 pm"), SAVE
    )

    order, stock, orders = (step.output for step in host.steps_of("call"))
    assert [(each["total_amount"]["decimal"], each["state"]) for each in order["result"]] == [("2800.00", "processing")]
    assert {each["code"]: each["quantity"] for each in stock["result"]} == {"SKU-200": 7, "SKU-400": 3}
    assert {"Party": "Aurora Retail", "State": "Processing"}.items() <= orders[-1].items()
    assert (sale(url, 3), host.questions, host.stopped_by) == (("draft", "Deliver after 2 pm", 520), [], [])


async def test_only_the_lead_can_confirm_by_clicking(tryton, work):
    url, config = tryton
    confirm = [screen(url, 2), click("Confirm")]

    junior = await work(config, "junior", url, *confirm)
    assert (sale(url, 2)[0], junior.stopped_by) == ("quotation", ["tryton_sale_confirm"])

    lead = await work(config, "lead", url, *confirm)
    assert (sale(url, 2)[0] in ("confirmed", "processing"), lead.stopped_by) == (True, [])


async def test_only_the_lead_can_cut_a_price_by_clicking(tryton, work):
    url, config = tryton
    cut = [
        screen(url, 3),
        click("260.0"),
        click("aria-label=Open title=Open "),
        click("name=unit_price"),  # Tryton swaps the field for another when it is focused
        type_into("unit_price", "199"),
        click("Apply changes"),
        SAVE,
    ]

    junior = await work(config, "junior", url, *cut)
    assert (sale(url, 3)[2], junior.stopped_by) == (520, ["tryton_sale_price"])

    lead = await work(config, "lead", url, *cut)
    assert (sale(url, 3)[2], lead.stopped_by) == (398, [])
