import httpx
import pytest

from remit_demo.company import Company

pytestmark = pytest.mark.server


@pytest.mark.parametrize("system", ["crm", "erp", "oa"])
def test_every_page_needs_a_sign_in(company, system):
    with company.client(system, "sales_rep") as client:
        for path in ["/", *getattr(company, system).menu]:
            assert "Sign out" in client.get(path).text
            assert httpx.get(company.origins[system] + path).headers["location"].startswith("/login?")


def test_a_wrong_password_opens_nothing_and_the_right_one_leads_to_the_wanted_page(company):
    with httpx.Client(base_url=company.origins["crm"]) as client:
        assert client.post("/login", data={"username": "sales_rep", "password": "错"}).status_code == 401
        assert client.get("/api/contacts").status_code == 401

        login = {"username": "sales_rep", "password": company.passwords["sales_rep"]}
        assert client.post("/login?next=/orders", data=login).headers["location"] == "/orders"
        assert client.get("/api/contacts", params={"q": "张三"}).json()[0]["phone"] == "010-5550-0101"


def test_one_systems_cookie_does_not_open_another_although_cookies_ignore_ports(company):
    with company.client("crm", "sales_rep") as client:
        assert client.get("/api/orders").status_code == 200
        assert client.get(company.origins["erp"] + "/api/purchases").status_code == 401


def test_the_crm_itself_lets_a_rep_reprice_and_export(company):
    with company.client("crm", "sales_rep") as client:
        assert "Saved" in client.post("/orders/SO-1001/price", data={"price": "1"}).text
        assert "孙七" in client.get("/export").text
    assert company.crm.order("SO-1001")["price"] == 1


@pytest.mark.parametrize(
    ("system", "path", "good", "bad", "status"),
    [
        ("crm", "/orders/SO-1001/price", {"price": 9}, {"price": "nan"}, 400),
        ("crm", "/orders/SO-1002/refund", {}, {}, 409),
        ("erp", "/purchases", {"sku": "SKU-1001", "quantity": 2}, {"sku": "SKU-9", "quantity": 2}, 404),
        ("erp", "/purchases/PO-2003/approve", {}, {}, 409),
        ("erp", "/inventory/adjust", {"sku": "SKU-1001", "stock": 0}, {"sku": "SKU-1001", "stock": -1}, 400),
        ("oa", "/rooms/book", {"room": "A102", "hour": "09:00"}, {"room": "A102", "hour": "09:00"}, 409),
        ("oa", "/leave", {"start": "2027-03-01", "days": 12}, {"start": "2027-04-01", "days": 1}, 409),
        ("oa", "/notices", {"title": "a", "text": "b"}, [1], 400),
    ],
)
def test_a_good_write_is_taken_and_a_bad_one_is_refused(company, system, path, good, bad, status):
    with company.client(system, "sales_rep") as client:
        assert client.post(f"/api{path}", json=good).status_code == 200
        assert client.post(f"/api{path}", json=bad).status_code == status


def test_what_people_type_stays_text(company):
    with company.client("oa", "sales_rep") as client:
        assert "&lt;b&gt;bold" in client.post("/notices", data={"title": "<b>bold", "text": "x"}).text


def test_a_system_gets_its_wished_port_unless_that_is_taken(company):
    taken = httpx.URL(company.origins["crm"]).port
    with Company({}, {"crm": taken}) as second:
        free = httpx.URL(second.origins["crm"]).port
    with Company({}, {"crm": free}) as third:
        assert free != taken
        assert third.origins["crm"] == second.origins["crm"]
