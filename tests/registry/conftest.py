import json

import pytest
from django.test import Client

from apps.audit.actor import Actor
from apps.registry import serving, snapshots
from apps.registry.models import TABLES

COMPANY = """
roles:
  sales: {display_name: 销售}
collections:
  kb_crm: {system: crm}
business_systems:
  crm:
    display_name: CRM
    roles: [sales, manager]
    url_rules:
      - url: https://crm.test
      - {url: "https://crm.test/reports", only: [crm_search]}
    kb_collections: [kb_crm]
    controllers: [browser_core, crm_search, crm_reprice, crm_export]
  erp:
    display_name: ERP
    roles: [buyer]
    url_rules: [{url: "https://erp.test"}]
    controllers: [erp_stock]
controllers:
  crm_search:
    description: Only in the CRM. Finds contacts by name or phone.
    owner: crm-team
    allowed_business_systems: [crm]
    side_effects: read_only
    parameters: {type: object, properties: {keyword: {type: string}}, required: [keyword]}
    http: {path: /api/contacts, query: {q: "{keyword}"}}
  crm_reprice:
    description: Only in the CRM. Changes the price of an order.
    owner: crm-team
    allowed_business_systems: [crm]
    allowed_roles: [sales]
    danger_level: high
    requests: [{method: POST, path: /orders/*/price}]
  crm_export:
    description: Only in the CRM. Exports the list.
    owner: crm-team
    allowed_business_systems: [crm]
    allowed_roles: [manager]
  erp_stock: {description: Only in the ERP. Reads stock., owner: erp-team, allowed_business_systems: [erp]}
workflows:
  crm_find:
    description: Only in the CRM. Tries two spellings.
    owner: crm-team
    allowed_business_systems: [crm]
    steps:
      - first_of: [{call: crm_search, arguments: {keyword: a}}, {call: crm_search, arguments: {keyword: b}}]
models:
  default: {base_url: "https://llm.test/v1", model: small}
suites:
  crm:
    cases:
      - {key: one, request: Find Li, url: "https://crm.test/", roles: [sales], expect: {system: crm}}
      - {key: two, request: Stock, url: "https://erp.test/", roles: [buyer]}
"""


@pytest.fixture
def sample(publish):
    return publish(COMPANY)


@pytest.fixture
def sample_text():
    return COMPANY


@pytest.fixture
def by():
    """The keyword arguments of an action, for an editor of all systems."""
    return {"actor": Actor("mei", frozenset({"editor"})), "reason": "Tidy up"}


@pytest.fixture
def draft():
    """draft() is the draft's configuration; draft(section, key) is one part, as plain data."""

    def read(*name):
        snapshot = snapshots.of(serving.draft_revision())
        return snapshot.data(name) if name else snapshot.config

    return read


class Staff(Client):
    def open_form(self, section, key):
        """Opens a part's page, and returns a function that saves it with some fields changed."""
        url = TABLES[section](key=key).get_absolute_url()
        return self.form_in(self.get(url), url)

    def form_in(self, response, url):
        initial = response.context["form"].initial

        def save(reason="Tidy up", **changes):
            spec = json.dumps(json.loads(initial["spec"]) | changes)
            return self.post(url, {"spec": spec, "opened_at": initial["opened_at"], "reason": reason})

        return save


@pytest.fixture
def staff(make_user):
    def sign_in(name, duty="editor", **grants):
        client = Staff()
        client.force_login(make_user(name, duties=[duty], **grants))
        return client

    return sign_in
