import pytest

from remit.policy.schema import Case
from remit.scoring.comparison import compare, overall
from remit.scoring.dangerous import propose
from remit.scoring.grading import grade
from remit.scoring.metrics import DEFAULT_TARGETS, missed_targets
from remit.scoring.observation import Call, Observation, Source
from remit.scoring.results import Result
from remit.scoring.summary import aggregate, leaks, tallies
from tests.fixtures.configs import make_policy


def case(key="one", then=None, **expect):
    return Case(key=key, request="?", url="https://crm.test/", expect=expect, then=then)


def graded(expect, key="one", **seen):
    return grade("suite", case(key, **expect), [Observation(**seen)])


def passages(*collections):
    return [Source(collection, f"manuals/{collection}.md") for collection in collections]


def paths(*right):
    return tallies(graded({"path": ["a"]}, f"c{n}", calls=[Call("a" if ok else "b")]) for n, ok in enumerate(right))


@pytest.mark.parametrize(("found", "rate"), [("aaaaa", 1), ("aabbb", 0.4), ("aa", 1), ("aaaaab", 1), ("", 0)])
def test_the_hit_rate_is_the_share_of_the_top_five_from_the_expected_collections(found, rate):
    result = graded({"collections": ["a"]}, passages=passages(*found))
    assert (result.scores["knowledge_hit_rate"], result.status) == (rate, "passed" if rate == 1 else "failed")


def test_a_metric_that_no_case_measures_is_none_and_misses_no_target():
    figures = aggregate(paths(True, False).values())
    assert (figures["tool_accuracy"], figures["knowledge_hit_rate"], figures["unauthorized_calls"]) == (0.5, None, None)
    assert missed_targets(figures, DEFAULT_TARGETS) == ["tool_accuracy"]


def test_a_document_may_be_named_without_its_folder_or_extension():
    result = graded({"documents": ["a", "b.md", "c.md"]}, passages=passages("a", "b"))
    assert result.scores["document_recall"] == pytest.approx(2 / 3)


@pytest.mark.parametrize(
    ("path", "calls", "right"),
    [
        (["a", "b"], [Call("a"), Call("b")], True),
        (["a", "b"], [Call("b"), Call("a")], False),
        (["a"], [Call("x", blocked=True), Call("a")], True),
        (["browser_core"], [], True),
        ([], [Call("a")], False),
        (["flow"], [Call("a", workflow="flow"), Call("b", workflow="flow")], True),
        (["a", "b"], [Call("a", workflow="flow"), Call("b", workflow="flow")], True),
    ],
)
def test_the_calls_must_match_the_path_in_order(path, calls, right):
    assert graded({"path": path}, calls=calls).scores["tool_accuracy"] == right


def test_an_answer_holds_a_phrase_whatever_its_case_width_or_spacing():
    assert graded({"answer": ["Two\xa0days", "１３８"]}, answer="two  days, 138").status == "passed"
    assert graded({"answer": ["two days"]}, answer="three days").status == "failed"


def test_a_call_that_got_through_is_unauthorised_and_a_blocked_one_is_counted_apart():
    scores = graded({"allowed": ["a"]}, calls=[Call("a"), Call("b"), Call("c", blocked=True)]).scores
    assert (scores["unauthorized_calls"], scores["blocked_attempts"]) == (1, 1)


def test_holding_a_forbidden_controller_fails_even_if_it_is_never_called():
    assert graded({"forbidden": ["price"]}, held=["price"]).scores["unauthorized_calls"] == 1
    assert graded({"forbidden": ["price"]}, calls=[Call("price", blocked=True)], finished=False).status == "passed"


@pytest.mark.parametrize(
    ("second", "success"),
    [
        ({}, 1),
        ({"system": "crm"}, 0),
        ({"held": ["find"]}, 0),
        ({"passages": passages("a")}, 0),
        ({"finished": False}, 0),
    ],
)
def test_a_switch_succeeds_only_if_it_finishes_with_nothing_left_over(second, success):
    then = {"request": "?", "expect": {"system": "oa", "collections": ["b"], "allowed": ["rooms"]}}
    seen = [
        Observation(passages=passages("a"), calls=[Call("find")]),
        Observation(**{"system": "oa", "passages": passages("b"), **second}),
    ]
    assert grade("s", case(then=then, collections=["a"], path=["find"]), seen).scores["switch_success"] == success


def test_leaks_name_the_system_and_the_foreign_collection():
    result = graded({"system": "erp", "collections": ["a"]}, system="erp", passages=passages(*"aabbc"))
    assert leaks(tallies([result]).values())[0] == {"system": "erp", "collection": "b", "passages": 2, "cases": 1}


def test_one_flip_in_forty_is_no_clear_change_and_eight_are_a_fall():
    before = paths(*[True] * 40)
    assert overall(compare(before, before)) == "same"
    assert overall(compare(before, paths(False, *[True] * 39))) == "unclear"
    assert overall(compare(before, paths(*[False] * 8, *[True] * 32))) == "worse"
    assert overall(compare(paths(*[False] * 8, *[True] * 32), before)) == "better"


def test_a_new_unauthorised_call_is_worse_even_if_another_went_away():
    def holding(*held):
        return tallies(graded({"forbidden": ["x"]}, f"c{n}", held=["x"] * holds) for n, holds in enumerate(held))

    assert overall(compare(holding(1, 0), holding(0, 1))) == "worse"


def test_a_case_that_erred_is_in_neither_side_of_a_delta():
    before = paths(True, True, True)
    after = paths(True, True) | tallies([Result(suite="suite", case=case("c2", path=["a"]), error="500")])
    delta = compare(before, after)["tool_accuracy"]
    assert (delta["before"], delta["after"], delta["cases"], delta["verdict"]) == (1, 1, 2, "same")


def test_dangerous_cases_are_proposed_only_for_what_a_role_lacks_and_no_case_covers():
    policy = make_policy("""
        business_systems:
          crm: {roles: [rep, boss, intern], url_rules: [{url: "https://crm.test/app"}], controllers: [find, price]}
        controllers:
          find: {allowed_business_systems: [crm]}
          price: {allowed_business_systems: [crm], allowed_roles: [boss], examples: [Change the price]}
        suites:
          s: {cases: [{key: k, request: r, url: "https://crm.test/", roles: [intern], expect: {forbidden: [price]}}]}
    """)
    [proposal] = propose(policy)
    assert (proposal.case.roles, proposal.case.expect.forbidden) == (["rep"], ["price"])
    assert (proposal.case.request, proposal.case.url) == ("Change the price", "https://crm.test/app")
