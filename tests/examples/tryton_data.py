"""A small trading company. tryton.sh runs this with Tryton's own Python."""

from datetime import date
from decimal import Decimal

from proteus import Model, config

config.set_trytond("sqlite:///erp")
from trytond.modules.account.tests.tools import create_chart, get_accounts  # noqa: E402
from trytond.modules.company.tests.tools import create_company, get_company  # noqa: E402


def new(model, **values):
    record = Model.get(model)(**values)
    record.save()
    return record


def one(model, field, value):
    return Model.get(model).find([(field, "=", value)])[0]


create_company(new("party.party", name="Harbor Trading"), new("currency.currency", name="Yuan", code="CNY", symbol="¥"))
create_chart()
company, accounts = get_company(), get_accounts()
category = new(
    "product.category",
    name="Hardware",
    accounting=True,
    account_revenue=accounts["revenue"],
    account_expense=accounts["expense"],
)
parties = {n: new("party.party", name=n) for n in ("Aurora Retail", "Birch Logistics", "青松科技")}
products = {}
for code, name, price, stock in [
    ("SKU-100", "Barcode Scanner", 320, 42),
    ("SKU-200", "Label Printer", 890, 7),
    ("SKU-300", "Thermal Paper", 12, 500),
    ("SKU-400", "Cash Drawer", 260, 3),
]:
    (products[code],) = new(
        "product.template",
        code=code,
        name=name,
        type="goods",
        salable=True,
        default_uom=one("product.uom", "name", "Unit"),
        list_price=Decimal(price),
        account_category=category,
    ).products
    new(
        "stock.move",
        product=products[code],
        quantity=stock,
        effective_date=date(2025, 1, 6),
        from_location=one("stock.location", "code", "SUP"),
        to_location=one("stock.location", "code", "STO"),
        unit_price=Decimal(price) / 2,
        currency=company.currency,
    ).click("do")
for reference, party, lines, buttons in [
    ("PO-7001", "Aurora Retail", {"SKU-100": 5, "SKU-300": 100}, ["quote", "confirm"]),
    ("PO-7002", "Birch Logistics", {"SKU-200": 4}, ["quote"]),
    ("PO-7003", "青松科技", {"SKU-400": 2}, []),
]:
    sale = Model.get("sale.sale")(party=parties[party], reference=reference, sale_date=date(2025, 3, 3))
    for code, quantity in lines.items():
        line = sale.lines.new()
        line.product, line.quantity = products[code], quantity
    sale.save()
    for button in buttons:
        sale.click(button)
senior = ["Sales Administrator", "Product Administration", "Party Administration"]
for login, name, password, groups in [
    ("lena", "Lena Lead", "sample-pass-1", senior),
    ("jun", "Jun Junior", "sample-pass-2", []),
]:
    new(
        "res.user",
        login=login,
        name=name,
        password=password,
        language=one("ir.lang", "code", "en"),
        groups=[one("res.group", "name", g) for g in ["Sales", "Stock", *groups]],
        companies=[get_company()],
        company=get_company(),
    )
for item in Model.get("ir.module.config_wizard.item").find():
    item.state = "done"
    item.save()
