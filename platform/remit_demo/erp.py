"""The ERP: stock and purchasing."""

from remit_demo.calls import Call, Rejected, Row, find, matching
from remit_demo.site import Site


class Erp(Site):
    key = "erp"
    title = "进销存系统 ERP"
    menu = {"/inventory": "库存 Inventory", "/purchases": "采购单 Purchase orders"}

    def add_routes(self) -> None:
        self.page("/inventory", "erp/inventory", self._inventory)  # a page and no API, as in many an older system
        self.api("/items/{sku}", lambda call: self.item(call.text("sku")))
        self.listing("/purchases", lambda call: matching(self.records["purchases"], call.optional("q")))
        self.action("/inventory/adjust", self._adjust, back="/inventory")
        self.action("/purchases", self._order, back="/purchases")
        self.action("/purchases/{purchase}/approve", self._approve, back="/purchases")

    def item(self, sku: str) -> Row:
        return find(self.records["inventory"], "sku", sku)

    def _inventory(self, call: Call) -> list[Row]:
        items = matching(self.records["inventory"], call.optional("q"))
        return [item for item in items if not call.optional("below") or item["stock"] < call.number("below")]

    def _adjust(self, call: Call) -> Row:
        item = self.item(call.text("sku"))
        item["stock"] = call.number("stock")
        return item

    def _order(self, call: Call) -> Row:
        item, purchases = self.item(call.text("sku")), self.records["purchases"]
        purchase = {
            "purchase": f"PO-{2001 + len(purchases)}",
            "sku": item["sku"],
            "quantity": call.number("quantity"),
            "supplier": item["supplier"],
            "status": "pending",
            "by": call.user,
        }
        purchases.append(purchase)
        return purchase

    def _approve(self, call: Call) -> Row:
        purchase = find(self.records["purchases"], "purchase", call.text("purchase"))
        if purchase["status"] != "pending":
            raise Rejected("该采购单不在待审批状态。This purchase order is not waiting for approval.", 409)
        purchase["status"] = "approved"
        return purchase
