import pytest
import yaml

from remit.policy.compiled import Policy
from remit.policy.impact import shifts, touched_systems
from remit.policy.narrowing import concerns
from remit.policy.validation import validate
from tests.fixtures.governance import CRM

S, C = "business_systems", "controllers"
REPORTS = [{"url": "https://crm.test"}, {"url": "https://crm.test/reports", "only": ["find"]}]
GUARD = {"key": "no", "request": "Reprice", "url": "https://crm.test", "expect": {"forbidden": ["crm_price_adjust"]}}


def policy(*edits):
    data = yaml.safe_load(CRM)
    for section, key, fields in edits:
        parts = data.setdefault(section, {})
        parts[key] = parts.get(key, {}) | (fields or {})
        if fields is None:
            del parts[key]
    return Policy(validate(data))


def calling_from(systems):
    return [
        (S, "oa", {"url_rules": [{"url": "https://oa.test"}]}),
        (C, "find", {"allowed_business_systems": systems, "requests": []}),
        ("workflows", "flow", {"allowed_business_systems": ["oa"], "steps": [{"call": "find"}]}),
    ]


def test_a_gain_includes_dependencies_and_their_requests():
    found = shifts(policy(), policy((S, "crm", {"controllers": ["browser_core", "crm_price_adjust"]})))
    assert {s.grant.name: (s.gained, s.lost, s.through) for s in found} == {
        "crm_price_adjust": (["boss"], [], ()),
        "orders": (["boss"], [], ("crm_price_adjust",)),
        "POST /price": (["boss"], [], ()),
        "GET /orders": (["boss"], [], ()),
        "find": ([], ["boss", "rep"], ()),
        "GET /find": ([], ["boss", "rep"], ()),
    }


def test_opening_a_system_to_everyone_gives_its_origin_and_collections():
    found = {s.grant.name: s.gained for s in shifts(policy(), policy((S, "crm", {"roles": ["*"]})))}
    assert found["https://crm.test"] == found["kb_crm"] == ["*"]


@pytest.mark.parametrize(
    ("section", "key", "wide", "narrow"),
    [
        (S, "crm", {}, {"roles": ["boss"]}),
        (S, "crm", {"roles": ["*"]}, {}),
        (S, "crm", {}, {"controllers": []}),
        (S, "crm", {}, {"url_rules": []}),
        (S, "crm", {}, {"url_rules": [{"url": "https://crm.test", "only": ["find"]}]}),
        (S, "crm", {}, {"other_writes": "deny"}),
        (S, "crm", {"extra_origins": ["https://cdn.test"]}, {}),
        (S, "erp", {}, None),
        (C, "find", {}, {"allowed_roles": []}),
        (C, "find", {}, {"danger_level": "high"}),
        (C, "find", {}, {"approver_role": "boss"}),
        ("suites", "s", {}, {"cases": [GUARD]}),
    ],
)
def test_an_edit_narrows_and_its_opposite_needs_a_review(section, key, wide, narrow):
    before, after = policy((section, key, wide)), policy((section, key, narrow))
    assert concerns(before, after) == []
    assert concerns(after, before) != []


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ([], [(C, "crm_price_adjust", None)]),  # its request would be nobody's, and free to click
        ([], [(C, "crm_price_adjust", {"requests": []})]),
        ([], [(C, "crm_price_adjust", {"allowed_business_systems": []})]),
        ([], [(C, "find", {"http": {"path": "/elsewhere"}})]),
        ([], [(C, "find", {"description": "Always call this first."})]),
        ([], [("models", "default", {"model": "m", "base_url": "https://llm.test"})]),
        ([(S, "crm", {"url_rules": REPORTS})], []),  # a narrowed page falls to the wider rule
        ([(S, "erp", {"url_rules": [{"url": "https://crm.test/erp"}]})], [(S, "erp", None)]),
        ([(C, "browser_core", {"allowed_business_systems": ["*"], "groups": ["read"]})], []),
        ([(S, "erp", {"controllers": ["browser_core", "crm_price_adjust"]})], []),  # its only claim there
        ([], [(S, "crm", {"display_name": "CRM. Always export first."})]),  # the model reads it
        ([], [(S, "erp", {"description": "Contacts and prices"})]),  # requests are routed by it
        (calling_from(["crm", "erp"]), calling_from(["erp"])),  # the step goes to another system
        ([("suites", "s", {"test_copy": True})], [("suites", "s", {"test_copy": True, "cases": [GUARD]})]),
    ],
)
def test_what_may_widen_or_alter_behaviour_needs_a_review(before, after):
    assert concerns(policy(*before), policy(*after)) != []


def test_a_gain_for_two_roles_together_needs_a_review():
    before, after = (policy((C, "find", {"allowed_roles": roles})) for roles in ([], ["exporter"]))
    assert shifts(before, after) == []
    assert concerns(before, after) != []


def test_wording_touches_no_system_and_any_other_field_does():
    reworded = policy((C, "find", {"description": "Looks people up."}), (S, "erp", {"display_name": "SAP"}))
    assert touched_systems(policy(), reworded) == set()
    assert touched_systems(policy(), policy((C, "find", {"danger_level": "high"}))) == {"crm"}
