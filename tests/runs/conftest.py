"""A small shop, and workers that run in threads of the test's own process."""

import asyncio
import threading

import pytest

from tests.fixtures.stack import wait_for

SHOP = """
roles:
  manager: {display_name: Shop manager}
business_systems:
  shop:
    display_name: Shop
    roles: [clerk, manager]
    url_rules: [{url: "SHOP_URL"}]
    controllers: [browser_core, shop_stock, shop_order, shop_refund, shop_notes]
  depot:
    display_name: Depot
    roles: [clerk]
    url_rules: [{url: "DEPOT_URL"}]
    controllers: [depot_vans]
controllers:
  shop_stock:
    description: Lists what is in stock.
    examples: [list the stock]
    patterns: ["^list the stock"]
    allowed_business_systems: [shop]
    side_effects: read_only
    http: {path: /stock}
  shop_order:
    description: Orders an item.
    patterns: ['^order (?P<item>\\w+)']
    allowed_business_systems: [shop]
    danger_level: high
    parameters: {type: object, properties: {item: {type: string}}, required: [item]}
    http: {method: POST, path: /order, json: {item: "{item}"}}
  shop_refund:
    description: Refunds an item.
    patterns: ['^refund (?P<item>\\w+)']
    allowed_business_systems: [shop]
    approver_role: manager
    parameters: {type: object, properties: {item: {type: string}}, required: [item]}
    http: {method: POST, path: /refund, json: {item: "{item}"}}
  shop_notes:
    description: Reads the notice board.
    patterns: ["^read the board"]
    allowed_business_systems: [shop]
    side_effects: read_only
    browser: [{action: click, label: Count}, {action: read_text, selector: "#clicks"}]
  depot_vans:
    description: Lists the delivery vans.
    patterns: ["vans"]
    allowed_business_systems: [depot]
    side_effects: read_only
    http: {path: /vans}
"""
BOARD = """<title>Shop</title><h1>Notice board</h1><p id=clicks>0</p>
<button onclick="clicks.textContent++">Count</button>
<form method=post action=/search><label>Item <input name=item></label><button>Search</button></form>"""
STOCK = [{"sku": "=1+1", "name": "茶", "left": 3}, {"sku": "B-2", "name": "<b>Cups</b>", "left": -4}]


@pytest.fixture
def shop(small_site):
    pages = {"/": BOARD, "/stock": STOCK, "/order": {"ok": True}, "/refund": {"ok": True}, "/search": "Found it"}
    site, depot = small_site(pages), small_site({"/": "Depot", "/vans": [{"van": "V1"}]})
    site.yaml = SHOP.replace("SHOP_URL", site.url).replace("DEPOT_URL", depot.url)
    return site


@pytest.fixture
def mei(shop, publish, make_user):
    """A clerk, with the shop's configuration released."""
    publish(shop.yaml)
    return make_user("mei", roles=["clerk"])


class Workers:
    def __init__(self):
        self.threads, self.closing = [], False

    def wake(self):
        """Delivers one message to a worker process of its own."""
        from apps.runs.worker.shift import Shift

        shift = Shift(closing=lambda: self.closing)
        self.threads.append(threading.Thread(target=asyncio.run, args=(shift.serve(),), daemon=True))
        self.threads[-1].start()

    def settle(self, session):
        """The session, once it has ended or is waiting for someone."""
        wait_for(lambda: session.refresh_from_db() or session.status not in ("queued", "running"))
        return session

    def start(self, user, task, url):
        from apps.runs.actions.sessions import start_session

        session = start_session(user, task, url)
        self.wake()
        return self.settle(session)

    def shut_down(self):
        self.closing = True
        for thread in self.threads:
            thread.join(60)


@pytest.fixture
def workers(transactional_db, encoder, monkeypatch):
    from django.db import connections

    from apps.runs.worker.database import db

    running = Workers()
    monkeypatch.setattr("apps.runs.worker.claims.wake", running.wake)
    yield running
    running.shut_down()
    closing = threading.Thread(target=asyncio.run, args=(db(connections.close_all),))
    closing.start()
    closing.join()


@pytest.fixture
def claimed(mei, shop):
    """claimed() is a new session of Mei's, held as a worker would hold it."""
    from apps.runs.actions.sessions import start_session
    from apps.runs.worker.claims import claim

    return lambda task="order tea", user=mei: claim(start_session(user, task, shop.url).pk)


@pytest.fixture
def store():
    """store(claim, Step(...)) records a step as a worker does."""
    from apps.runs.revisions import policy_numbered
    from apps.runs.worker.recording import store_step
    from remit.agent.ports import Memory

    return lambda claim, step: store_step(claim, policy_numbered(claim.session.revision), step, Memory())
