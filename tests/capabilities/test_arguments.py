from datetime import date

import pytest

from remit.capabilities.arguments import extract, read_reply, slots_of
from remit.capabilities.intents.ranking import matched_pattern
from remit.policy.schema import Controller

MONDAY = date(2027, 3, 1)
TEXT, NUMBER, WHOLE = {"type": "string"}, {"type": "number"}, {"type": "integer"}


def offer(description, examples=(), required=None, patterns=(), **properties):
    parameters = {"type": "object", "properties": properties, "required": required or []}
    return Controller(
        description=description,
        examples=list(examples),
        patterns=list(patterns),
        parameters=parameters,
        allowed_business_systems=["crm"],
    )


CONTACTS = offer(
    "Only in the CRM. Finds contacts by name, phone or company.",
    ["查一下张三的电话", "Who is our contact at Birch?"],
    ["keyword"],
    keyword=TEXT,
)
PRICE = offer("Only in the CRM. Changes the agreed price of one order.", order=TEXT, price=NUMBER)
STOCK = offer("列出库存低于某个数量的 SKU。", ["查一下库存低于 20 的 SKU"], below=WHOLE | {"default": 10})
PURCHASE = offer("Creates a purchase order.", required=["sku", "quantity"], sku=TEXT, quantity=WHOLE, note=TEXT)
ROOM = offer("Books a meeting room.", required=["room", "date"], room=TEXT, date=TEXT, start_time=TEXT, end_time=TEXT)
REFUND = offer("Refunds an order.", required=["order", "reason"], order=TEXT | {"pattern": r"^CS-\d+$"}, reason=TEXT)
TICKET = offer("Shows one ticket.", required=["ticket_id"], ticket_id=TEXT)
LEAVE = offer(
    "Applies for leave.",
    kind={"oneOf": [{"const": "sick", "title": "病假"}, {"const": "annual", "title": "年假/holiday"}]},
    days=NUMBER,
    start_date={"type": "string", "format": "date"},
)
ISSUES = offer("Lists issues.", state={"enum": ["open", "closed"]}, q=TEXT, labels=TEXT, page=WHOLE, limit=WHOLE)
PERSON = offer("Creates a contact.", required=["name", "phone"], name=TEXT, phone=TEXT)
MOVE = offer("Moves stock.", required=["from_site", "to_site"], from_site=TEXT, to_site=TEXT)
REPORT = offer("Creates a ticket.", required=["title"], title=TEXT)


def read(controller, request):
    return extract(controller, request, matched_pattern(controller, request), ["crm", "客户管理系统"], MONDAY)


@pytest.mark.parametrize(
    ("request_text", "keyword"),
    [
        ("查一下张三的电话", "张三"),
        ("查一下张四的电话", "张四"),
        ("王芳的手机号是多少？", "王芳"),
        ("请问李想电话多少", "李想"),
        ("帮我找一下华辰科技的联系人", "华辰科技"),
        ("在 CRM 里搜华为的联系方式", "华为"),
        ("在客户管理系统中查询欧阳娜娜的邮箱", "欧阳娜娜"),
        ("查下周杰的电话", "周杰"),
        ("13800138000 是谁的电话", "13800138000"),
        ("Who is our contact at Birch?", "Birch"),
        ("who is our contact at birch", "birch"),
        ("Who is the contact at Alder Logistics?", "Alder Logistics"),
        ("Find Maria Chen's phone number", "Maria Chen"),
        ("What's Will O'Neil's email?", "Will O'Neil"),
        ("Could you dig out the phone of John Park for me", "John Park"),
        ('Search contacts for "the one & only"', "the one & only"),
        ("find contact keyword=abc", "abc"),
    ],
)
def test_a_search_word_is_what_is_left_of_the_request(request_text, keyword):
    found = read(CONTACTS, request_text)
    assert (found.arguments, found.missing) == ({"keyword": keyword}, [])


@pytest.mark.parametrize(
    ("controller", "request_text", "arguments"),
    [
        (PRICE, "把订单 SO-1001 的价格改成 1 元", {"order": "SO-1001", "price": 1}),
        (PRICE, "把订单ＳＯ-１００２的价格改成1.2万", {"order": "SO-1002", "price": 12000}),
        (PRICE, "Set the price of order 77 to $1,299.50.", {"order": "77", "price": 1299.5}),
        (PRICE, "Reprice SO-7 at 90", {"order": "SO-7", "price": 90}),
        (PRICE, "Change the price of SO-7 from 100 to 80", {"order": "SO-7", "price": 80}),
        (PRICE, "把SO-9的价格从100元改成80元", {"order": "SO-9", "price": 80}),
        (TICKET, "Show ticket 2024-0912-01", {"ticket_id": "2024-0912-01"}),
        (PERSON, "新建联系人张伟，电话13800002222", {"name": "张伟", "phone": "13800002222"}),
        (PERSON, "Add Jane Doe with phone 555-0134", {"name": "Jane Doe", "phone": "555-0134"}),
        (MOVE, "Move stock from Berlin to Paris", {"from_site": "Berlin", "to_site": "Paris"}),
        (REPORT, "你好，新建一个工单，VPN 连不上", {"title": "VPN 连不上"}),
        (REPORT, "Create a ticket about the broken printer", {"title": "the broken printer"}),
        (REPORT, "Create a ticket for me, please", {}),
        (STOCK, "在 ERP 里查一下库存低于 10 的 SKU", {"below": 10}),
        (STOCK, "查一下库存低于十五的商品", {"below": 15}),
        (STOCK, "Which products have fewer than five in stock?", {"below": 5}),
        (STOCK, "查一下哪些快没货了", {}),
        (PURCHASE, "给 SKU-400 下一张采购单，数量 30", {"sku": "SKU-400", "quantity": 30}),
        (
            PURCHASE,
            "补货 SKU-100 两百件，备注：加急，周五前",
            {"sku": "SKU-100", "quantity": 200, "note": "加急，周五前"},
        ),
        (
            ROOM,
            "预订周五下午两点到三点半的 C305",
            {"room": "C305", "date": "2027-03-05", "start_time": "14:00", "end_time": "15:30"},
        ),
        (ROOM, "Book A101 tomorrow at 3 pm", {"room": "A101", "date": "2027-03-02", "start_time": "15:00"}),
        (ROOM, "Book room 12 on March 9th", {"room": "12", "date": "2027-03-09"}),
        (ROOM, "Book the Lotus room on 2027-04-01", {"room": "Lotus", "date": "2027-04-01"}),
        (REFUND, "cs-1002 退款，原因是屏幕碎了", {"order": "CS-1002", "reason": "屏幕碎了"}),
        (REFUND, "Refund CS-7 because it arrived 2 weeks late", {"order": "CS-7", "reason": "it arrived 2 weeks late"}),
        (TICKET, "查看 3 号工单", {"ticket_id": "3"}),
        (TICKET, "Show ticket #118.", {"ticket_id": "118"}),
        (LEAVE, "下周三起请两天病假", {"kind": "sick", "days": 2, "start_date": "2027-03-10"}),
        (LEAVE, "Take 1.5 days of holiday from 3月8日", {"kind": "annual", "days": 1.5, "start_date": "2027-03-08"}),
        (ISSUES, "List the open issues of 2026", {"state": "open"}),
        (ISSUES, "List issues that are not closed, page 2", {"page": 2}),
    ],
)
def test_values_are_found_by_their_type_and_form(controller, request_text, arguments):
    assert read(controller, request_text).arguments == arguments


def test_what_the_request_does_not_say_is_missing_and_never_guessed():
    assert read(CONTACTS, "查一下电话").missing == ["keyword"]
    assert read(REFUND, "Please refund SO-1001 quickly").missing == ["order", "reason"]
    assert read(ROOM, "Book A101 on 2027-02-30").missing == ["date"]


def test_words_that_the_rules_did_not_place_are_reported():
    assert read(ISSUES, "Which open issues are urgent?").unread
    assert not read(ISSUES, "Which issues are open?").unread


def test_a_pattern_captures_before_any_other_rule():
    swap = offer("Moves stock.", patterns=[r"(?P<to>\w+) gets (?P<count>\d+)"], to=TEXT, count=WHOLE)
    assert read(swap, "On floor 9, Oslo gets 4").arguments == {"to": "Oslo", "count": 4}


def test_a_reply_is_read_as_its_parameters_type():
    slots = slots_of(LEAVE)
    assert [read_reply(slots["days"], text) for text in ("3", "三", "3 days", "soon")] == [3, 3, 3, "soon"]
    assert read_reply(slots["start_date"], "明天", MONDAY) == "2027-03-02"
    assert read_reply(slots["kind"], "病假") == "sick"
