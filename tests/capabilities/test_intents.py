import json

import pytest

from benchmarks.intents import OFFICE, OTHER_LANGUAGE, RECORDS, ROLES, TARGETS, measure, measure_turns, policy_of, read
from remit.capabilities.glossary import gloss
from remit.capabilities.intents import Intents, classifier, ranking
from tests.capabilities.shop import shop

pytestmark = pytest.mark.model
TOOLS = read(OFFICE / "tools.jsonl")


@pytest.fixture
def intents(encoder):
    return Intents(encoder)


def test_an_office_is_served_well_with_two_examples_and_passably_with_none(encoder):
    with_examples, without = measure(encoder, OFFICE), measure(encoder, OFFICE, 0)
    assert with_examples.first >= 0.95
    assert with_examples.direct >= 0.85
    assert with_examples.off_topic <= 0.05
    assert without.first >= 0.7


def test_a_request_finds_a_controller_that_is_described_in_the_other_language(encoder):
    result = measure(encoder, OTHER_LANGUAGE)
    assert result.first >= 0.85
    assert result.direct >= 0.7
    assert result.off_topic <= 0.15


def test_the_glossary_takes_the_longest_entry_and_passes_over_unknown_words():
    assert gloss("Exchange rates of Peru") == "汇率"
    assert gloss("秘鲁的会议室") == "room"


@pytest.mark.slow
@pytest.mark.parametrize("name", TARGETS)
def test_public_sets_reach_their_targets(encoder, outside_data, name):
    result = measure(encoder, outside_data / "tools" / name)
    assert result.first >= TARGETS[name]
    assert result.top_five >= 0.99
    assert result.off_topic <= 0.05


@pytest.mark.slow
def test_off_topic_requests_seldom_lead_a_session_away_from_one_of_ten_systems(encoder, outside_data):
    home, away, off_topic = measure_turns(encoder, outside_data / "tools" / "clinc150", 2, "held-out")
    assert home >= 0.55
    assert away <= 0.03
    assert off_topic <= 0.1


def test_which_record_a_request_names_does_not_sway_it(intents):
    billing = policy_of(read(RECORDS / "tools.jsonl"), None).assembly_of("billing", ROLES)
    assert intents.rank(billing, "Pull up INV-318") == intents.rank(billing, "Pull up INV-9940")
    assert intents.plan(billing, "Show invoice INV-9940").arguments == {"invoice": "INV-9940"}


def test_a_reference_in_a_description_is_a_name_and_keeps_its_digits(intents):
    controllers = """
    first: {description: Shows the ISO9001 certificate., http: {path: /a}}
    second: {description: Shows the ISO14001 certificate., http: {path: /b}}
    """
    assembly = shop("https://shop.test", controllers).assembly_of("shop", ROLES)
    assert intents.rank(assembly, "Show the ISO9001 certificate")[0].key == "first"
    assert intents.rank(assembly, "Show the ISO14001 certificate")[0].key == "second"


def test_of_two_alike_the_one_with_a_parameter_for_every_value_comes_first(intents):
    invoice = {"invoice": {"type": "string", "pattern": r"^INV-\d+$"}}
    alike = {"description": "Handles an invoice.", "http": {"path": "/"}}
    controllers = {
        "one": alike | {"parameters": {"properties": invoice}, "examples": ["Handle invoice INV-7 for 500"]},
        "two": alike | {"parameters": {"properties": invoice | {"amount": {"type": "number"}}}},
    }
    controllers["two"]["examples"] = ["Handle invoice INV-7, 500"]
    assembly = shop("https://shop.test", json.dumps(controllers)).assembly_of("shop", ROLES)
    assert intents.rank(assembly, "Handle invoice INV-8 for 20, please")[0].key == "two"
    assert intents.rank(assembly, "Handle invoice INV-8 for me, please")[0].key == "one"


def test_a_lone_controller_can_say_no(intents):
    desk = policy_of(TOOLS, None).assembly_of("desk", ROLES)
    assert intents.plan(desk, "Show ticket 118").direct == "desk_ticket"
    for request in ("Who painted the Mona Lisa?", "午饭吃什么", "Don't show ticket 118", "", "？" * 50_000):
        assert intents.plan(desk, request).direct is None


def test_a_pattern_forces_its_candidate(intents):
    controllers = """
    freight:
      description: Works out a fee.
      patterns: ['ZZ(?P<code>\\d+)']
      parameters: {properties: {code: {type: integer}}}
      http: {path: /a}
    other: {description: Lists colleagues., http: {path: /b}}
    """
    assembly = shop("https://shop.test", controllers).assembly_of("shop", ROLES)
    assert intents.plan(assembly, "hmm, YY42").direct is None
    plan = intents.plan(assembly, "hmm, ZZ42")
    assert (plan.direct, plan.arguments) == ("freight", {"code": 42})


def test_the_menu_is_short_brings_dependencies_and_holds_only_what_runs(intents):
    controllers = "".join(f"report{n}: {{description: Shows report {n}., http: {{path: /r}}}}\n" for n in range(20))
    controllers += """
refund: {description: Refunds an order., depends_on: [ledger], http: {path: /a}}
ledger: {description: Reads the ledger., http: {path: /b}}
by_hand: {description: Refunds an order in the page.}
hidden: {description: Refunds a whole order., allowed_roles: [boss], http: {path: /c}}
"""
    menu = list(intents.menu(shop("https://shop.test", controllers).assembly_of("shop", ROLES), "Refund my order"))
    assert menu[:2] == ["refund", "ledger"]
    assert len(menu) <= 8
    assert not {"by_hand", "hidden"} & set(menu)


@pytest.mark.parametrize(
    ("request_text", "system"),
    [
        ("在 ERP 里查一下张三的电话", "erp"),
        ("明天有哪些空闲的会议室？", "oa"),
        ("查一下李四的电话", None),
        ("In the CRM, find who asked about the ERP", None),
        ("Is the board meeting on a boat?", None),
    ],
)
def test_a_request_turns_to_another_system_only_when_it_is_plainly_for_it(intents, request_text, system):
    policy = policy_of(TOOLS, None)
    assert intents.choose_system(policy, policy.assembly_of("crm", ROLES), request_text) == system
    assert intents.choose_system(policy, policy.assembly_of("crm", frozenset(["guest"])), request_text) is None


def test_a_request_that_is_only_a_controllers_wording_and_a_name_turns_to_it(intents):
    parameters = {"properties": {"keyword": {"type": "string"}}, "required": ["keyword"]}
    controllers = {"find": {"description": "Finds contacts by name, phone or company.", "parameters": parameters}}
    controllers["find"] |= {"http": {"path": "/a"}, "patterns": []}
    policy = shop("https://shop.test", json.dumps(controllers), others={"hr": {"roles": ["staff"]}})
    elsewhere = policy.assembly_of("hr", ROLES)
    assert intents.choose_system(policy, elsewhere, "now get me Bob Lee's phone number") == "shop"
    assert intents.choose_system(policy, elsewhere, "now bake Bob Lee a cake") is None


def test_a_pattern_turns_to_its_system_however_many_are_compared_unless_two_share_it(intents):
    controllers = "freight: {description: Works out a fee., patterns: ['ZZ\\d+'], http: {path: /a}, %s}"
    others = {f"other{n}": {"roles": ["staff"], "url_rules": [{"url": f"https://other{n}.test"}]} for n in range(6)}
    policy = shop("https://shop.test", controllers % "", others=others)
    assert intents.choose_system(policy, policy.assembly_of("other0", ROLES), "hmm, ZZ42") == "shop"

    others["other1"]["controllers"] = ["freight"]
    policy = shop("https://shop.test", controllers % "allowed_business_systems: [shop, other1]", others=others)
    assert intents.choose_system(policy, policy.assembly_of("other0", ROLES), "hmm, ZZ42") is None


def test_a_very_large_set_is_ranked_on_its_nearest_texts(intents, monkeypatch):
    monkeypatch.setattr(classifier, "SOLVED_AT_ONCE", 50)
    monkeypatch.setattr(classifier, "NEAREST", 40)
    monkeypatch.setattr(ranking, "_classifiers", {})
    everything = policy_of([tool | {"system": "all"} for tool in TOOLS], None).assembly_of("all", ROLES)
    assert intents.plan(everything, "What is my remaining annual leave?").direct == "oa_leave_balance"
