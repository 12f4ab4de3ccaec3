import json

import pytest
from click.testing import CliRunner

from remit.config_files import export
from remit.policy.schema import dump
from remit_demo.configuration import FOLDER, MANUALS, ports_of, repoint, sample_config
from remit_site.cli import main


@pytest.fixture(scope="module")
def config():
    return sample_config()


@pytest.fixture(scope="module")
def cases(config):
    return [case for suite in config.suites.values() for case in suite.cases]


def test_the_sample_configuration_checks_without_a_warning():
    result = CliRunner().invoke(main, ["config", "check", str(FOLDER), "--json"])
    assert result.exit_code == 0
    assert json.loads(result.stdout)["warnings"] == []


def test_it_is_laid_out_as_an_export(config):
    assert {path.relative_to(FOLDER).as_posix() for path in FOLDER.rglob("*.yaml")} == set(export(config))


def test_there_are_a_hundred_model_labelled_cases_and_none_is_an_example(config, cases):
    offers = [*config.controllers.values(), *config.workflows.values()]
    examples = {example.casefold() for offer in offers for example in offer.examples}
    requests = {part.request.casefold() for case in cases for part in (case, case.then) if part}

    assert len(cases) >= 100
    assert {case.labelled_by for case in cases} == {"model"}
    assert not requests & examples


def test_every_expected_document_is_in_the_manuals(cases):
    expected = {name for case in cases for name in case.expect.documents}
    assert expected
    assert expected <= {path.stem for path in MANUALS.glob("*/*.md")}


def test_two_systems_can_swap_ports_and_their_cases_follow(config):
    swapped = repoint(config, {"crm": "http://127.0.0.1:8102", "erp": "http://127.0.0.1:8101"})

    assert ports_of(swapped) == {"crm": 8102, "erp": 8101, "oa": 8103}
    assert {case.url for case in swapped.suites["crm"].cases} == {"http://127.0.0.1:8102/"}
    assert dump(repoint(swapped, {"crm": "http://127.0.0.1:8101", "erp": "http://127.0.0.1:8102"})) == dump(config)
