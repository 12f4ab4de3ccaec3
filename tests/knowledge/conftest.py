import pytest
from django.core.files.base import ContentFile

from apps.audit.actor import REMIT
from apps.knowledge import actions, files
from apps.knowledge.search import retriever

COMPANY = """
roles: {sales: {display_name: Sales}, stock: {}}
collections: {kb_crm: {system: crm}, kb_erp: {system: erp}, kb_oa: {}}
business_systems:
  crm: {roles: [sales], url_rules: [{url: "https://crm.test"}], kb_collections: [kb_crm], controllers: [find, reprice]}
  erp: {roles: [sales, stock], url_rules: [{url: "https://erp.test"}], kb_collections: [kb_erp]}
  oa: {roles: ["*"], url_rules: [{url: "https://oa.test"}], kb_collections: [kb_oa]}
controllers:
  find:
    description: Finds a contact's phone number.
    allowed_business_systems: [crm]
    side_effects: read_only
    http: {method: GET, path: /contacts}
  reprice: {description: Changes an order's price., allowed_business_systems: [crm], allowed_roles: [boss]}
"""


@pytest.fixture
def three_systems(publish):
    return publish(COMPANY)


@pytest.fixture
def add(db):
    """add("kb", {"a.md": "text or bytes"}) indexes the files, unless it is given wait=False."""

    def add(collection, contents, *, actor=REMIT, wait=True, **options):
        data = {name: content.encode() if isinstance(content, str) else content for name, content in contents.items()}
        sources = [files.Source(name, ContentFile(content)) for name, content in data.items()]
        return actions.add_files(collection, sources, actor=actor, reason="For a test", wait=wait, **options)

    return add


@pytest.fixture
def found(db):
    """The documents that a search of one collection returns, best first."""

    def found(collection, query, as_of=None, **options):
        return [passage.document for passage in retriever(as_of).search([collection], query, **options)]

    return found
