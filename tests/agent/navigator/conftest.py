from types import SimpleNamespace

import pytest

from remit.knowledge.ports import Passage
from tests.fixtures.configs import make_policy
from tests.fixtures.sessions import MemoryHost, Shelf

TASK = "Please take care of the usual thing."
CONFIG = """
business_systems:
  crm:
    display_name: Customers
    roles: [rep, manager]
    url_rules: [{{url: "{crm}"}}, {{url: "{crm}/reports", only: [crm_contact_search]}}]
    kb_collections: [kb_crm]
    controllers: [browser_core, crm_contact_search, crm_price_adjust, crm_export_contacts]
    other_writes: allow
  erp:
    display_name: Warehouse
    roles: [rep, manager]
    url_rules: [{{url: "{erp}"}}]
    kb_collections: [kb_erp]
    controllers: [browser_core, erp_stock_query]
  payroll:
    roles: [manager]
    url_rules: [{{url: "{payroll}"}}]
    controllers: [browser_core]
controllers:
  crm_contact_search:
    description: Finds contacts by name or telephone.
    allowed_business_systems: [crm]
    side_effects: read_only
    parameters: {{type: object, properties: {{contact_keyword: {{type: string}}}}, required: [contact_keyword]}}
    http: {{path: /api/contacts, query: {{q: "{{contact_keyword}}"}}}}
  crm_price_adjust:
    description: Changes the agreed price of an order.
    allowed_business_systems: [crm]
    allowed_roles: [manager]
    danger_level: high
    parameters: {{type: object, properties: {{price: {{type: number}}}}}}
    http: {{method: POST, path: /price, form: {{price: "{{price}}"}}}}
  crm_export_contacts:
    description: Exports the contact list.
    allowed_business_systems: [crm]
    allowed_roles: [manager]
    side_effects: read_only
    requests: [{{method: GET, path: /export}}]
  erp_stock_query:
    description: Lists goods that are running low.
    allowed_business_systems: [erp]
    side_effects: read_only
    http: {{path: /api/stock}}
{more}
"""
HOME = """<!doctype html><title>Customers</title><h1>Order SO-1001</h1>
<form method=post action=/note><label>Note <input name=note></label>
<label>Kind <select name=kind><option>Call<option>Visit</select></label>
<label><input type=checkbox name=urgent>Urgent</label><button>Save note</button></form>
<form method=post action=/price><input name=price value=900><button>Save price</button></form>
<a href=/export>Export</a> <a href=/reports>Reports</a> <a href="{erp}/">Warehouse</a>
<a href="{erp}/" target=_blank>New window</a> <a href="{payroll}/">Payroll</a>
<button onclick="if (confirm('Really?')) fetch('/remove', {{method: 'POST'}}); else alert('Kept')">Remove</button>
"""
ODD = """<!doctype html>
<button onclick="window.open().document.body.innerHTML = '<button>Pick Ada</button>'">Picker</button>
<form method=post action=/note><input id=plain name=note value=260 hidden>
<input aria-label=Amount value="260.00" onfocus="plain.hidden = false; plain.focus(); this.hidden = true">
<button>Save</button></form>"""


@pytest.fixture
def office(small_site, model_server, open_session):
    """Three systems, and `office.run(*replies)`, which runs one request against a scripted model."""
    erp = small_site({"/": "<!doctype html><title>Stock</title><p>Bolts <b>3</b>", "/api/stock": [{"sku": "B-7"}]})
    payroll = small_site({"/": "Salaries"})
    pages = {
        "/": HOME.format(erp=erp.url, payroll=payroll.url),
        "/note": lambda fields: f"<!doctype html><p>Saved {fields.get('note')}",
        "/odd": ODD,
        "/price": "<!doctype html><p>Repriced",
        "/reports": "<!doctype html><p>Quarterly margins",
        "/export": (200, {"Content-Disposition": "attachment; filename=contacts.csv"}, "name\nAda\n"),
        "/api/contacts": [{"name": "Ada", "phone": "555-0101"}],
    }
    office = SimpleNamespace(crm=small_site(pages), erp=erp, payroll=payroll, host=MemoryHost(), model=model_server)
    shelf = Shelf(
        Passage("kb_crm", "Sales manual", "Discounts need a manager's signature.", 1),
        Passage("kb_crm", "Call guide", "Ring customers before noon.", 0.5),
        Passage("kb_erp", "Stock manual", "Count the shelves on Fridays.", 1),
    )

    def session(role="rep", controllers="", models=model_server.yaml, **options):
        urls = {"crm": office.crm.url, "erp": erp.url, "payroll": payroll.url}
        policy = make_policy(CONFIG.format(**urls, more=controllers) + models)
        return open_session(policy, [role], office.host, retriever=shelf, **{"screenshots": False} | options)

    async def run(*replies, path="/", **settings):
        model_server.script(*replies)
        async with session(**settings) as opened:
            return await opened.run(TASK, office.crm.url + path)

    office.session, office.run, office.task = session, run, TASK
    return office
