import json

import pytest

from remit.policy import urls
from remit.policy.page import PageContent
from tests.fixtures.configs import make_policy

REP = frozenset({"rep"})


def policy_of(**rules):
    systems = {key: {"roles": ["*"], "url_rules": found} for key, found in rules.items()}
    return make_policy(json.dumps({"business_systems": systems}, ensure_ascii=False))


def system_at(policy, url, roles=REP, content=None):
    return policy.router.route(url, roles, content).system


@pytest.mark.parametrize(
    ("url", "system"),
    [
        ("https://crm.test/contacts?q=1#x", "crm"),
        ("HTTPS://CRM.test:443", "crm"),
        ("https:\\\\crm.test\\x", "crm"),
        ("https://other.test@crm.test/", "crm"),
        ("https://crm.test.other.test/", None),
        ("https://crm.test@other.test/", None),
        ("https://other.test\\@crm.test/", None),
        ("https://crm.test:8443/", None),
        ("http://crm.test/", None),
        ("https://portal.test/oa", "oa"),
        ("https://portal.test/x/../oa/rooms", "oa"),
        ("https://portal.test/oauth", None),
        ("https://portal.test/oa/../admin", None),
        ("https://portal.test/%E8%B4%A2%E5%8A%A1/1", "oa"),
        ("", None),
        ("about:blank", None),
        ("data:text/html,https://crm.test", None),
    ],
)
def test_an_address_matches_by_origin_and_whole_segments(url, system):
    policy = policy_of(
        crm=[{"url": "https://crm.test"}], oa=[{"url": "https://portal.test/oa"}, {"url": "https://portal.test/财务"}]
    )
    route = policy.router.route(url, REP)
    assert route.system == system
    assert str(route.reason)


def test_the_more_exact_host_beats_a_longer_path():
    policy = policy_of(any=[{"url": "https://*.corp.test/a/b"}], crm=[{"url": "https://crm.corp.test"}])
    assert system_at(policy, "https://crm.corp.test/a/b") == "crm"
    assert system_at(policy, "https://x.y.corp.test/a/b") == "any"
    assert system_at(policy, "https://corp.test/a/b") is None


def test_a_regex_then_a_path_then_a_role_then_a_marker_decides():
    origin = "https://p.test"
    policy = policy_of(
        plain=[{"url": origin}],
        marked=[{"url": origin, "page": {"title": "客户"}}],
        by_role=[{"url": origin, "roles": ["boss"]}],
        by_path=[{"url": f"{origin}/app"}],
        by_regex=[{"url": origin, "regex": "^/app#/crm/"}],
    )
    page, boss = PageContent(title="客户管理"), frozenset({"boss"})
    assert system_at(policy, f"{origin}/app#/crm/1", boss, page) == "by_regex"
    assert system_at(policy, f"{origin}/app#/erp/1", boss, page) == "by_path"
    assert system_at(policy, origin, boss, page) == "by_role"
    assert system_at(policy, origin, REP, page) == "marked"
    assert system_at(policy, origin, REP, PageContent(title="Other")) == "plain"


def test_a_tie_between_systems_is_no_match_and_names_both():
    route = policy_of(a=[{"url": "https://p.test"}], b=[{"url": "https://p.test/"}]).router.route("https://p.test", REP)
    assert route.system is None
    assert "a, b" in str(route.reason)


def test_a_forgiving_spelling_does_not_undo_narrowing():
    policy = policy_of(crm=[{"url": "https://crm.test"}, {"url": "https://crm.test/reports", "only": []}])
    for path in ("/reports", "/REPORTS/x", "//reports;x", "/%72eports"):
        assert policy.router.route(f"https://crm.test{path}", REP).only == frozenset()
    assert policy.router.route("https://crm.test/report", REP).only is None


def test_the_router_agrees_with_the_url_standard(outside_data):
    cases = [c for c in json.loads((outside_data / "url/urltestdata.json").read_text()) if isinstance(c, dict)]
    web = 0
    for case in cases:
        try:
            address = urls.parse(urls.resolve(case["base"], case["input"]) if case["base"] else case["input"])
        except ValueError:
            address = None
        if case.get("failure") or case["protocol"] not in ("http:", "https:", "ws:", "wss:"):
            assert address is None, case
            continue
        web += 1
        origin = f"{case['protocol'].replace('ws', 'http')}//{case['host']}"
        assert address[:4] == (origin, case["pathname"], case["search"], case["hash"]), case
        if "*" not in origin:
            policy = policy_of(right=[{"url": origin}], wrong=[{"url": "https://elsewhere.test"}])
            assert system_at(policy, address.url if case["base"] else case["input"]) == "right", case
    assert web > 200
