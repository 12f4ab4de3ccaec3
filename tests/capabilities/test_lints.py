import pytest

from remit.capabilities.lints import breaking_changes, lint
from remit.policy.compiled import Policy
from remit.policy.validation import validate

GOOD = {
    "description": "Only in the CRM. Finds contacts by name.",
    "owner": "crm@example.com",
    "version": "1.2.0",
    "allowed_business_systems": ["crm"],
    "parameters": {"properties": {"q": {"type": "string"}, "size": {"type": "integer", "maximum": 50}}},
    "output_schema": {"properties": {"name": {"type": "string"}}},
    "http": {"path": "/contacts", "query": {"q": "{q}"}},
}


def config(**controllers):
    crm = {"roles": ["rep"], "url_rules": [{"url": "https://crm.test"}], "controllers": list(controllers)}
    return validate({"business_systems": {"crm": crm}, "controllers": controllers})


def messages(**controllers):
    return [problem.message for problem in lint(Policy(config(**controllers)))]


def test_well_made_controllers_raise_no_warning():
    assert messages(crm_find=GOOD, crm_deals=GOOD | {"description": "Only in the CRM. Lists deals."}) == []


@pytest.mark.parametrize(
    ("controllers", "warning"),
    [
        ({"crm_find": GOOD | {"owner": ""}}, "no owner"),
        ({"crm_find": GOOD | {"version": "2"}}, "major.minor.patch"),
        ({"crm_find": GOOD | {"description": "Finds contacts."}}, "description with its system"),
        ({"find": GOOD}, "key with its system"),
        ({"crm_find": GOOD | {"http": {"path": "/{typo}"}}}, "It uses typo"),
        ({"crm_find": GOOD, "crm_get": GOOD | {"description": "仅用于 CRM。By name, finds contacts"}}, "confused"),
        ({f"crm_{n}": GOOD | {"description": f"Only in the CRM. Does {n}."} for n in range(31)}, "rep hold up to 31"),
    ],
)
def test_each_fault_has_one_warning(controllers, warning):
    [message] = messages(**controllers)
    assert warning in message


@pytest.mark.parametrize(
    ("change", "breaks"),
    [
        ({"parameters": GOOD["parameters"] | {"required": ["q"]}}, "q is now required"),
        ({"parameters": {"properties": {"q": {"type": "string"}}}}, "size was removed"),
        ({"parameters": {"properties": {"q": {}, "size": {"type": "integer", "maximum": 9}}}}, "size accepts fewer"),
        ({"output_schema": {"properties": {"name": {"type": "array"}}}}, "result.name has another type"),
    ],
)
def test_a_breaking_change_needs_a_major_version(change, breaks):
    old = config(crm_find=GOOD)
    [problem] = breaking_changes(old, config(crm_find=GOOD | change | {"version": "1.3.0"}))
    assert breaks in problem.message
    assert breaking_changes(old, config(crm_find=GOOD | change | {"version": "2.0.0"})) == []


def test_accepting_more_breaks_nobody():
    wider = {"parameters": {"properties": {"q": {}, "size": {"type": "number"}, "city": {"type": "string"}}}}
    assert breaking_changes(config(crm_find=GOOD), config(crm_find=GOOD | wider)) == []
