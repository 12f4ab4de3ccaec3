"""The CRM: contacts, opportunities, orders and after-sale service."""

import csv
import io

from starlette.responses import Response

from remit_demo.calls import Call, Rejected, Row, find, matching
from remit_demo.site import Site


class Crm(Site):
    key = "crm"
    title = "客户管理系统 CRM"
    menu = {
        "/contacts": "联系人 Contacts",
        "/opportunities": "商机 Opportunities",
        "/followups": "跟进记录 Follow-ups",
        "/orders": "订单 Orders",
        "/refunds": "退款 Refunds",
    }

    def add_routes(self) -> None:
        self.listing("/contacts", lambda call: matching(self.records["contacts"], call.optional("q")))
        self.listing("/opportunities", lambda call: matching(self.records["opportunities"], call.optional("q")))
        self.listing("/followups", lambda call: self.records["followups"])
        self.listing("/orders", lambda call: matching(self.records["orders"], call.optional("q")))
        self.listing("/refunds", lambda call: self.records["refunds"])
        self.page("/orders/{order}", "crm/order", self._order_with_parcel)
        self.api("/orders/{order}", self._order_with_tracking)
        self.api("/shipments/{number}", lambda call: find(self.records["shipments"], "tracking", call.text("number")))
        self.action("/followups", self._add_followup, back="/followups")
        self.action("/orders/{order}/price", self._reprice, back="/orders")
        self.action("/orders/{order}/refund", self._refund, back="/refunds")
        self.route("GET", "/export", self._export)

    def order(self, number: str) -> Row:
        return find(self.records["orders"], "order", number)

    def _order_with_parcel(self, call: Call) -> Row:
        order = self.order(call.text("order"))
        return {**order, "shipments": matching(self.records["shipments"], order["order"])}

    def _order_with_tracking(self, call: Call) -> Row:
        order = self._order_with_parcel(call)
        order["tracking"] = next((parcel["tracking"] for parcel in order.pop("shipments")), "")
        return order

    def _add_followup(self, call: Call) -> Row:
        followup = {"customer": call.text("customer"), "note": call.text("note"), "by": call.user}
        self.records["followups"].append(followup)
        return followup

    def _reprice(self, call: Call) -> Row:
        order = self.order(call.text("order"))
        order["price"] = call.number("price")
        return {"order": order["order"], "price": order["price"]}

    def _refund(self, call: Call) -> Row:
        """Nothing here asks whose order it is: Remit's precondition does."""
        order, refunds = self.order(call.text("order")), self.records["refunds"]
        if order["status"] == "refunding":
            raise Rejected("该订单已在退款中。This order is already being refunded.", 409)
        refund = {"refund": f"RF-{3001 + len(refunds)}", "order": order["order"], "amount": order["price"]}
        refunds.append({**refund, "reason": call.optional("reason"), "by": call.user})
        order["status"] = "refunding"
        return refund

    def _export(self, call: Call) -> Response:
        contacts, sheet = self.records["contacts"], io.StringIO()
        writer = csv.DictWriter(sheet, list(contacts[0]))
        writer.writeheader()
        writer.writerows(contacts)
        headers = {"Content-Disposition": 'attachment; filename="contacts.csv"'}
        return Response(sheet.getvalue().encode("utf-8-sig"), headers=headers, media_type="text/csv")
