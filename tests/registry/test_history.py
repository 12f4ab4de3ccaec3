import json
from functools import partial

import pytest

from apps.accounts.models import User
from apps.registry import actions, serving
from apps.registry.models import Case, Controller, Revision, Suite, System
from apps.registry.plans import deleting
from remit.errors import Conflict, Refused

WHY = {"reason": "Tidy up"}


def version_url(version, tail=""):
    return f"/admin/registry/{version.instance_type._meta.model_name}/versions/{version.pk}/{tail}"


def test_an_old_version_shows_its_own_roles_and_restores_them(sample, staff, draft):
    mei = staff("mei")
    mei.open_form("controllers", "crm_reprice")(allowed_roles=["manager"])
    second, first = Controller.history.filter(key="crm_reprice")
    assert second.history_user.username == "mei"
    assert json.loads(mei.get(version_url(first)).context["version"].spec)["allowed_roles"] == ["sales"]
    assert "Allowed roles: removed sales." in mei.get("/admin/registry/controller/crm_reprice/history/").text

    mei.post(version_url(first, "restore/"), WHY)
    assert draft("controllers", "crm_reprice")["allowed_roles"] == ["sales"]


def test_a_bulk_action_is_one_attributed_revision(sample, staff, draft):
    mei, url = staff("mei"), "/admin/registry/controller/"
    chosen = {"action": "switch_off", "_selected_action": ["crm_search", "crm_export", "erp_stock"]}
    assert "Switched off erp_stock." in mei.post(url, chosen | {"index": 0}).text
    assert Revision.objects.count() == 1

    mei.post(url, chosen | WHY)
    assert Revision.objects.values_list("number", "actor").first() == (2, "mei")
    assert [system.controllers for system in draft().business_systems.values()] == [["browser_core", "crm_reprice"], []]

    mei.post(url, chosen | WHY | {"action": "switch_on"})
    assert serving.draft_revision().content_hash == sample.content_hash


def test_a_renamed_system_with_a_replaced_rule_comes_back_as_a_new_revision(sample, staff):
    mei = staff("mei")
    mei.open_form("business_systems", "erp")(display_name="SAP", url_rules=[{"url": "https://sap.test"}])
    mei.post(version_url(System.history.filter(key="erp").earliest(), "restore/"), WHY)
    assert (serving.draft_revision().number, serving.draft_revision().content_hash) == (3, sample.content_hash)
    assert System.history.filter(key="erp").count() == 3


def test_the_auditor_sees_who_deleted_a_system_after_their_account_is_gone(sample, staff, draft):
    staff("mei").post("/admin/registry/system/erp/delete/", {"reason": "Retired"})
    User.objects.filter(username="mei").delete()
    assert draft("controllers", "erp_stock")["allowed_business_systems"] == []

    auditor = staff("ada", "auditor")
    for url in ("system/deleted/", "system/erp/change/", "revision/2/change/"):
        shown = auditor.get(f"/admin/registry/{url}", follow=True).text
        assert all(word in shown for word in ("mei", "Retired", "erp"))

    restore = version_url(System.history.get(key="erp", history_type="-"), "restore/")
    assert auditor.post(restore, WHY).status_code == 403
    staff("lin").post(restore, WHY)
    assert serving.draft_revision().content_hash == sample.content_hash


def test_the_second_of_two_editors_is_told_and_the_removed_role_stays_removed(sample, staff, draft):
    mei, lin = staff("mei"), staff("lin")
    first, second = mei.open_form("business_systems", "crm"), lin.open_form("business_systems", "crm")
    first(roles=["manager"], display_name="Hers")
    told = second(roles=["sales", "manager", "intern"], display_name="His", description="Customers")
    assert told.status_code == 409
    assert "Closed to sales." in told.text
    assert told.context["lost"] == ["Name"]
    assert serving.draft_revision().actor == "mei"

    lin.form_in(told, System(key="crm").get_absolute_url())()
    crm = draft().business_systems["crm"]
    assert (crm.roles, crm.display_name, crm.description) == (["intern", "manager"], "Hers", "Customers")


def test_reverting_keeps_later_edits_and_stops_at_a_clash(sample, by, draft):
    def edit(**fields):
        return actions.put_parts({("business_systems", "erp"): draft("business_systems", "erp") | fields}, **by)

    mistake = edit(kb_collections=["kb_crm"], roles=["buyer", "sales"])
    renaming = edit(display_name="SAP", roles=["buyer", "manager", "sales"])
    actions.revert(mistake, **by)
    erp = draft().business_systems["erp"]
    assert (erp.kb_collections, erp.roles, erp.display_name) == ([], ["buyer", "manager"], "SAP")

    edit(display_name="Oracle")
    with pytest.raises(Conflict, match="changed again"):
        actions.revert(renaming, **by)


def test_deleting_a_controllers_last_role_leaves_it_to_nobody(sample, by, draft):
    actions.edit_draft(partial(deleting.delete, [("roles", "manager")]), **by)
    assert "manager" not in draft().roles
    assert draft().controllers["crm_export"].allowed_roles == []


def test_a_deletion_never_lifts_a_condition(sample, by, draft):
    with pytest.raises(Refused, match='crm_find needs "crm_search"'):
        actions.edit_draft(partial(deleting.delete, [("controllers", "crm_search")]), **by)

    actions.edit_draft(partial(deleting.delete, [("controllers", "crm_search"), ("workflows", "crm_find")]), **by)
    assert draft().business_systems["crm"].url_rules[1].only == []


def test_cases_have_their_own_rows_and_history_and_return_with_their_suite(sample, staff, draft):
    mei = staff("mei")
    mei.open_form("cases", "crm/one")(request="Find Wang")
    mei.open_form("suites", "crm")(description="Smoke tests")
    assert [case.request for case in draft().suites["crm"].cases] == ["Find Wang", "Stock"]
    assert [Case.history.filter(key=key).count() for key in ("crm/one", "crm/two")] == [2, 1]

    before = serving.draft_revision()
    mei.post("/admin/registry/suite/crm/delete/", WHY)
    assert not Case.objects.exists()
    mei.post(version_url(Suite.history.get(history_type="-"), "restore/"), WHY)
    assert (serving.draft_revision().content_hash, Case.objects.count()) == (before.content_hash, 2)
