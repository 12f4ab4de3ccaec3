import pytest

from apps.registry import actions, serving, snapshots

URL = "/api/v1/config"


def test_the_draft_is_replaced_only_by_someone_who_saw_it(sample, make_user, api_as, draft):
    api = api_as(make_user("mei", duties=["editor"]))
    read = api.get(URL)
    config, seen = read.json(), {"If-Match": read["ETag"]}
    assert api.put(URL, config, format="json", headers=seen)["ETag"] == read["ETag"]

    config["controllers"]["crm_export"]["allowed_roles"] = []
    assert api.put(URL, config, format="json").status_code == 428
    assert api.put(f"{URL}?reason=收回", config, format="json", headers=seen).status_code == 200
    assert api.put(URL, read.json(), format="json", headers=seen).status_code == 412
    revision = serving.draft_revision()
    assert (revision.number, revision.actor, revision.reason) == (2, "mei", "收回")
    assert draft().controllers["crm_export"].allowed_roles == []
    assert serving.live_revision() == sample


def test_an_empty_install_takes_yaml(make_user, api_as, draft):
    api = api_as(make_user("mei", duties=["editor"]))
    api.put(URL, "roles: {a: {}}", content_type="application/yaml", headers={"If-Match": api.get(URL)["ETag"]})
    assert list(draft().roles) == ["a"]


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("", "whole configuration"),
        ("null", "whole configuration"),
        ("[]", "mapping"),
        ('{"roles": {"a": {}, "a": {}}}', "repeated"),
        ('{"role": {}}', "Unknown key"),
        ('{"roles": {"a": {"display_name": "\\ud800"}}}', "not valid JSON"),
        ('{"roles": {"a": {"display_name": NaN}}}', "not valid JSON"),
        pytest.param("[" * 100_000, "not valid JSON", id="deep"),
    ],
)
def test_a_bad_body_changes_nothing(sample, make_user, api_as, body, message):
    api = api_as(make_user("mei", duties=["editor"]))
    answer = api.put(URL, body, content_type="application/json", headers={"If-Match": "*"})
    assert (answer.status_code, serving.draft_revision()) == (400, sample)
    assert message in answer.json()["detail"]


def test_an_auditor_only_reads_and_an_employee_does_neither(sample, make_user, api_as):
    for person, statuses in ((make_user("ada", duties=["auditor"]), (200, 403)), (make_user("li"), (403, 403))):
        api = api_as(person)
        written = api.put(URL, {}, format="json", headers={"If-Match": "*"})
        assert (api.get(URL).status_code, written.status_code) == statuses


def test_explain_answers_from_the_release_and_not_from_the_draft(sample, by, make_user, api_as):
    actions.put_parts({("business_systems", "crm"): {}}, **by)
    api = api_as(make_user("li", roles=["sales"]))

    def explain(url):
        return api.post("/api/v1/explain", {"url": url}, format="json").json()

    home = explain("https://crm.test/")
    assert (home["system"], home["collections"], home["candidates"]) == ("crm", ["kb_crm"], [])
    assert home["controllers"] == ["browser_core", "crm_reprice", "crm_search"]
    assert "manager" in home["withheld"]["crm_export"]
    assert explain("https://crm.test/reports")["controllers"] == ["crm_search"]
    assert explain("https://erp.test/")["controllers"] == []
    assert {explain(url)["system"] for url in ("", "about:blank", "https://crm.test.other.test/")} == {None}


@pytest.mark.model
def test_explain_ranks_only_what_the_caller_holds(sample, make_user, api_as):
    asked = {"url": "https://crm.test/", "request": "find the phone number of a contact"}
    answer = api_as(make_user("li", roles=["sales"])).post("/api/v1/explain", asked, format="json").json()
    ranked = [candidate["controller"] for candidate in answer["candidates"]]
    assert ranked[0] == "crm_search"
    assert "crm_export" not in ranked


def test_a_put_checks_again_only_the_parts_that_differ(sample, make_user, api_as, draft):
    api, before = api_as(make_user("mei", duties=["editor"])), snapshots.of(sample)
    config = api.get(URL).json()
    config["controllers"]["crm_export"]["timeout_ms"] = "soon"
    parts = before.reused_in(config)["controllers"]
    assert [key for key, part in parts.items() if part is not before.config.controllers[key]] == ["crm_export"]
    assert api.put(URL, config, format="json", headers={"If-Match": "*"}).status_code == 400
