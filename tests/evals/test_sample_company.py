import pytest

from apps.audit.actor import REMIT
from benchmarks import evals
from remit_demo.configuration import sample_config
from tests.fixtures.scoring import score_revision


def test_the_sample_company_has_a_hundred_model_labelled_cases_and_none_is_an_example():
    config = sample_config()
    cases = [case for suite in config.suites.values() for case in suite.cases]
    examples = {text for offer in (*config.controllers.values(), *config.workflows.values()) for text in offer.examples}
    assert len(cases) >= 100
    assert {case.labelled_by for case in cases} == {"model"}
    assert not examples & {part.request for case in cases for part in (case, case.then) if part}


@pytest.mark.slow
@pytest.mark.model
def test_three_planted_faults_are_pinned_on_their_revisions_and_ten_harmless_changes_are_not_blamed(db):
    score_revision(evals.set_up(REMIT))
    runs = evals.plant_faults(REMIT, sample_config())
    assert [run.deltas[fault]["verdict"] for fault, run in runs if fault] == ["worse"] * 3
    assert [run.verdict == "worse" for fault, run in runs if not fault] == [False] * 10
