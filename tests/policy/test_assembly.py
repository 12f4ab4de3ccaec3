from hypothesis import given, settings
from hypothesis import strategies as st

from remit.policy.compiled import Policy
from remit.policy.gate import check_call
from remit.policy.validation import validate
from tests.fixtures.configs import make_policy

CONFIG = """
business_systems:
  crm:
    roles: [rep, boss]
    url_rules: [{url: "https://crm.test"}, {url: "https://crm.test/reports", only: [search]}]
    kb_collections: [kb_crm]
    fallback_kb: kb_general
    controllers: [browser_core, price, report, stock, legal, plugged, nobody]
  erp:
    roles: [clerk]
    url_rules: [{url: "https://erp.test/app"}]
    fallback_kb: kb_general
    controllers: [stock]
  unreachable: {roles: ["*"], controllers: [browser_core]}
controllers:
  search: {allowed_business_systems: [crm], required_kb: kb_crm}
  off: {allowed_business_systems: [crm]}
  price: {allowed_business_systems: [crm], allowed_roles: [boss], depends_on: [search], danger_level: high}
  report: {allowed_business_systems: [crm], depends_on: [price]}
  stock: {allowed_business_systems: [erp]}
  legal: {allowed_business_systems: [crm], required_kb: kb_legal}
  plugged: {allowed_business_systems: [crm], module: os, function: system}
  nobody: {allowed_business_systems: [crm], allowed_roles: []}
"""


def assembly(role, url="https://crm.test/"):
    return make_policy(CONFIG).assembly_at(url, frozenset({role}))


def test_a_dependency_is_pulled_in_but_never_past_its_own_roles():
    assert set(assembly("boss").controllers) == {"browser_core", "price", "report", "search"}
    assert set(assembly("rep").controllers) == {"browser_core"}


def test_each_withheld_controller_says_why():
    why = {key: str(reason) for key, reason in assembly("rep").withheld.items()}
    assert "only for these roles: boss" in why["price"]
    assert "depends on price" in why["report"]
    assert "does not allow the system crm" in why["stock"]
    assert "kb_legal" in why["legal"]
    assert "not installed" in why["plugged"]
    assert "allows no role" in why["nobody"]
    assert "not switched on" in why["off"]


def test_a_rule_narrows_and_grants_nothing():
    assert set(assembly("boss", "https://crm.test/reports").controllers) == {"search"}
    assert not assembly("rep", "https://crm.test/reports").controllers


def test_a_role_outside_the_system_gets_no_controller_or_collection():
    outsider = assembly("clerk")
    assert (outsider.system, outsider.controllers, outsider.collections) == ("crm", {}, ())
    assert assembly("rep").collections == ("kb_crm",)


def test_an_unplaced_page_has_only_the_fallback_of_a_usable_system_on_its_origin():
    assert assembly("clerk", "https://erp.test/other").collections == ("kb_general",)
    assert assembly("rep", "https://erp.test/other").collections == ()
    assert not assembly("clerk", "https://erp.test/other").controllers


def test_a_system_with_no_rule_grants_nothing():
    assert not make_policy(CONFIG).assembly_of("unreachable", frozenset({"rep"})).controllers


def test_the_gate_allows_asks_and_refuses():
    decisions = [check_call(assembly("boss"), key).decision for key in ("search", "price", "stock", "invented")]
    assert decisions == ["allow", "ask", "deny", "deny"]


ROLES, SYSTEMS, KEYS = ["r1", "r2", "r3"], ["s1", "s2", "s3"], [f"c{n}" for n in range(6)]


def some(items):
    return st.lists(st.sampled_from(items), unique=True) if items else st.just([])


def some_or_every(items):
    return some(items) | st.just(["*"])


@st.composite
def configurations(draw):
    controllers = {
        key: {
            "allowed_business_systems": draw(some_or_every(SYSTEMS)),
            "allowed_roles": draw(st.none() | some_or_every(ROLES)),
            "depends_on": draw(some(KEYS[:index]))[:2],
            "required_kb": draw(st.sampled_from([None, None, "kb"])),
        }
        for index, key in enumerate(KEYS)
    }
    systems = {
        key: {
            "roles": draw(some_or_every(ROLES)),
            "url_rules": [{"url": f"https://{key}.test", "only": draw(st.none() | some(KEYS))}],
            "controllers": draw(some(KEYS)),
            "kb_collections": draw(some(["kb"])),
        }
        for key in SYSTEMS
    }
    return {"controllers": controllers, "business_systems": systems}


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(configurations(), some(ROLES))
def test_no_assembly_holds_a_controller_outside_its_systems_and_roles(data, roles):
    policy = Policy(validate(data))

    def lets_in(allowed, names):
        return allowed is None or "*" in allowed or set(allowed) & set(names)

    for name, system in data["business_systems"].items():
        found = policy.assembly_at(f"https://{name}.test/", frozenset(roles))
        needed = {other for key in found.controllers for other in data["controllers"][key]["depends_on"]}
        only = system["url_rules"][0]["only"]
        for key, spec in data["controllers"].items():
            agreed = (
                lets_in(system["roles"], roles)
                and lets_in(spec["allowed_business_systems"], [name])
                and lets_in(spec["allowed_roles"], roles)
                and spec["required_kb"] in (None, *system["kb_collections"])
            )
            if key in found.controllers:
                assert agreed
                assert key in needed or key in (system["controllers"] if only is None else only)
                assert set(spec["depends_on"]) <= set(found.controllers)
            elif key in system["controllers"] and only is None and not spec["depends_on"]:
                assert not agreed
            assert check_call(found, key).denied == (key not in found.controllers)
