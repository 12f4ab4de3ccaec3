"""A limit that docs/security.md states: requests have no fragment, so a fragment rule ranks by its path alone."""

import pytest

from remit.policy.guard import Guard
from remit.policy.request import Request
from tests.fixtures.configs import make_policy

CONFIG = """
business_systems:
  payroll: {roles: [clerk], url_rules: [{url: "PAYROLL", regex: "#/pay"}], other_writes: allow}
  portal: {roles: [clerk], url_rules: [url: "https://portal.test/app"], other_writes: allow}
"""


@pytest.mark.parametrize(
    ("rule", "receiver", "write"),
    [("https://portal.test", "portal", "deny"), ("https://portal.test/app", "payroll", "allow")],
)
def test_a_fragment_rule_keeps_its_requests_only_if_no_neighbour_has_a_longer_path(rule, receiver, write):
    policy = make_policy(CONFIG.replace("PAYROLL", rule))
    page = policy.assembly_at("https://portal.test/app#/pay", frozenset({"clerk"}))

    verdict = Guard(policy).judge(Request("POST", "https://portal.test/app/save"), page)

    assert (page.system, verdict.system, verdict.decision) == ("payroll", receiver, write)
