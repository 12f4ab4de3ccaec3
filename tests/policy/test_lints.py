import pytest

from remit.policy.lints import warnings
from tests.fixtures.configs import make_policy

SYSTEM = "business_systems: {crm: {roles: [rep], url_rules: [{url: 'https://crm.test/app'}]}}\n"


def lint(controller):
    policy = make_policy(SYSTEM + f"controllers: {{c: {{allowed_business_systems: [crm], {controller}}}}}")
    return " ".join(problem.message for problem in warnings(policy))


@pytest.mark.parametrize(
    ("surprising", "fine", "says"),
    [
        (
            "allowed_roles: [rep], side_effects: read_only, requests: [{method: GET, path: /app/**}]",
            "allowed_roles: [rep], side_effects: read_only, requests: [{method: GET, path: /app/export}]",
            "covers the page",
        ),
        (
            "requests: [{method: POST, path: /x}]",
            "requests: [{method: POST, path: /x}], danger_level: high",
            "no approval",
        ),
        (
            "preconditions: ['true'], danger_level: high, requests: [{method: POST, path: /x}]",
            "preconditions: ['true'], http: {method: POST, path: /x}",
            "always refused",
        ),
        ("module: not_installed.crm, function: f", "description: none", "No installed plugin"),
    ],
)
def test_a_surprising_controller_is_warned_of(surprising, fine, says):
    assert says in lint(surprising)
    assert lint(fine) == ""


def test_a_foreign_collection_and_an_unusable_system_are_warned_of():
    policy = make_policy("collections: {kb: {system: a}}\nbusiness_systems: {a: , b: {kb_collections: [kb]}}")
    said = " ".join(map(str, warnings(policy)))
    assert "b.kb_collections: kb belongs to a" in said
    assert "no URL rule" in said
    assert "no roles" in said


@pytest.mark.parametrize(
    ("price", "warned"),
    [
        ("allowed_roles: [manager]", True),
        ("allowed_roles: [manager], requests: [{method: PUT, path: /orders/*, fields: {price: '*'}}]", False),
        ("description: Limited no more than the other.", False),
    ],
)
def test_controllers_that_claim_one_request_with_different_limits_are_warned_of(price, warned):
    edit = "allowed_business_systems: [crm], http: {method: PUT, path: '/orders/{id}', json: {FIELD: '{value}'}}"
    note, reprice = (edit.replace("FIELD", field) for field in ("note", "price"))
    policy = make_policy(SYSTEM + f"controllers: {{note: {{{note}}}, price: {{{reprice}, {price}}}}}")

    assert any("same request as note" in problem.message for problem in warnings(policy)) == warned
