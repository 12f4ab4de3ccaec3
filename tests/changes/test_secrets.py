"""A stored secret goes to a new address only after someone other than the author has agreed."""

import re

import pytest

from apps.accounts.vault import set_secret
from apps.audit.actor import REMIT
from apps.evals import actions, tasks, working
from apps.evals.models import Inquiry
from apps.registry.models import LanguageModel
from remit.errors import Forbidden, Refused
from tests.fixtures.evals import CONTACTS, configuration
from tests.fixtures.scoring import score_pending, score_revision

pytestmark = [pytest.mark.model, pytest.mark.django_db(transaction=True)]
VALUE = "the-stored-value"
PAGES = {"/": "<h1>CRM</h1>", "/contacts": [{"name": "Ada", "phone": "555-0100"}]}


def has_secret(site):
    return VALUE in str(site.headers)


@pytest.fixture
def crm(small_site):
    return small_site(dict(PAGES))


@pytest.fixture
def elsewhere(small_site):
    return small_site(dict(PAGES))


@pytest.fixture
def live(bare_firm, crm):
    """The controller `find` sends the secret to the CRM."""
    set_secret("key", VALUE, actor=REMIT)
    data = configuration(crm=crm.url)
    data["controllers"]["find"]["http"]["secret"] = "key"
    case = {"key": "one", "request": CONTACTS[0], "url": crm.url, "roles": ["rep"], "expect": {"answer": ["555-0100"]}}
    bare_firm.publish(data | {"suites": {"main": {"cases": [case]}}})
    return bare_firm


@pytest.fixture
def mei(make_user, client):
    """The author of every change, who holds both duties and is signed in."""
    user = make_user("mei", duties=["editor", "approver"])
    client.force_login(user)
    return user


def full_run(actor, revision=None):
    return working.see_through(actions.request_run(actor=actor, revision=revision, depth="full"))


@pytest.mark.browser
def test_a_full_run_of_a_new_address_needs_an_approver_who_did_not_write_it(live, elsewhere, mei, make_user):
    moved = live.change("business_systems", "crm", base_url=elsewhere.url)
    with pytest.raises(Forbidden, match="not among its authors"):
        full_run(mei.actor, moved)
    assert not has_secret(elsewhere)

    full_run(make_user("ada", duties=["approver"]).actor, moved)
    assert has_secret(elsewhere)


@pytest.mark.browser
@pytest.mark.parametrize("released", [False, True])
def test_the_search_for_a_culprit_runs_no_address_that_was_never_released(live, crm, elsewhere, released):
    full_run(REMIT)
    live.change("business_systems", "crm", base_url=elsewhere.url, release=released)
    live.change("business_systems", "crm", base_url=f"{crm.url}/gone", release=True)
    crm.pages["/gone/contacts"] = []
    score_pending()
    inquiry = Inquiry.objects.create(run=full_run(REMIT))
    tasks.inquire()
    inquiry.refresh_from_db()
    assert has_secret(elsewhere) == released
    assert inquiry.answers[0].get("unexplained") == (None if released else "unreleased")


@pytest.mark.browser
def test_the_search_for_a_culprit_still_tells_apart_the_saves_of_one_release(live, crm):
    full_run(REMIT)
    crm.pages["/nobody"] = []
    culprit = live.change("controllers", "find", http={"path": "/nobody", "secret": "key"})
    live.change("controllers", "stock", description="Lists what is low on stock.", release=True)
    score_pending()
    inquiry = Inquiry.objects.create(run=full_run(REMIT))
    tasks.inquire()
    inquiry.refresh_from_db()
    assert inquiry.answers == [{"case": "main/one", "run": score_revision(culprit).pk}]


def test_quick_runs_try_it_and_the_review_page_contact_nothing(live, crm, elsewhere, mei, client):
    live.change("business_systems", "crm", base_url=elsewhere.url)
    score_pending()
    tried = client.get("/admin/try/", {"url": crm.url, "roles": "rep", "request": CONTACTS[0]})
    assert "find" in tried.text
    assert client.get("/admin/changes/").status_code == 200
    assert (crm.requests, elsewhere.requests) == ([], [])


def test_reading_an_mcp_server_sends_a_stored_secret_only_where_a_release_does(live, elsewhere, mei, client):
    def read():
        source = {"system": "crm", "url": f"{elsewhere.url}/mcp", "secret": "key", "auth": "none"}
        return client.post("/admin/config/operations/", source)

    tool = {"url": f"{elsewhere.url}/mcp", "tool": "stock", "secret": "key"}
    live.change("controllers", "stock", http=None, mcp=tool)
    assert (read().status_code, elsewhere.requests) == (403, [])

    live.change("controllers", "stock", release=True)
    read()
    assert has_secret(elsewhere)


@pytest.mark.parametrize("provider", ["openai", "azure", "anthropic", "gemini", "ollama"])
def test_a_models_name_cannot_lead_a_connection_test_to_another_address(live, crm, elsewhere, mei, client, provider):
    model = {"base_url": crm.url, "model": "small", "api_key_secret": "key", "retries": 0}
    live.publish(configuration() | {"models": {"default": model}})
    live.change("models", "default", provider=provider, model=f"{elsewhere.url}/small")
    client.post("/admin/config/models/default/test/")
    assert (has_secret(crm), elsewhere.requests) == (True, [])


def test_an_administrator_tests_only_the_address_that_the_page_showed(live, crm, elsewhere, make_user, client):
    model = {"base_url": crm.url, "model": "small", "api_key_secret": "key", "retries": 0}
    live.publish(configuration() | {"models": {"default": model}})
    client.force_login(make_user("root", administrator=True))

    def open_page():
        page = client.get(LanguageModel(key="default").get_absolute_url())
        return {"shown": re.search(r'name="shown" value="(.*?)"', page.text)[1]}

    earlier = open_page()
    live.change("models", "default", base_url=elsewhere.url)
    client.post("/admin/config/models/default/test/", earlier)
    assert elsewhere.requests == []

    client.post("/admin/config/models/default/test/", open_page())
    assert has_secret(elsewhere)


def test_an_address_that_browsers_and_http_clients_read_differently_is_refused(bare_firm):
    def with_model(url):
        return bare_firm.publish(configuration() | {"models": {"default": {"base_url": url, "model": "small"}}})

    assert with_model("https://llm.test/@elsewhere.test")
    with pytest.raises(Refused, match="backslash"):
        with_model("https://llm.test\\@elsewhere.test")


def test_the_review_singles_out_a_secret_that_goes_to_a_new_origin(live, crm, elsewhere, mei, client, api_as):
    def singled_out():
        places = api_as(mei).get("/api/v1/changes").json()["new_secret_destinations"]
        assert ('id="secrets"' in client.get("/admin/changes/").text) == bool(places)
        return [(place["secret"], place["origin"], place["key"]) for place in places]

    live.change("business_systems", "crm", base_url=f"{crm.url}/v2")
    assert singled_out() == []
    live.change("business_systems", "crm", base_url=f"{elsewhere.url}/v2")
    assert singled_out() == [("key", elsewhere.url, "find")]


def test_only_someone_who_can_start_a_full_run_is_offered_one(live, mei, make_user, client):
    def offered_to(user):
        client.force_login(user)
        return "Start a full run" in client.get("/admin/changes/").text

    editor, approver = make_user("eve", duties=["editor"]), make_user("ada", duties=["approver"])
    live.change("controllers", "find", owner="sales@example.com")
    assert [offered_to(user) for user in (editor, mei, approver)] == [True, True, True]
    live.change("controllers", "find", description="Finds people.")
    assert [offered_to(user) for user in (editor, mei, approver)] == [False, False, True]
