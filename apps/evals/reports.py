"""A run as JSON, CSV and JUnit XML."""

import re
from typing import Any
from xml.etree import ElementTree

from apps.evals.api.serializers import RunSerializer
from apps.evals.cases import Line, lines_of
from apps.evals.models import Run, Setup
from remit import spreadsheets
from remit.policy.schema import dump
from remit.scoring.metrics import HEADLINE, METRICS, missed_targets

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def as_json(run: Run) -> dict[str, Any]:
    targets, lines = Setup.current().targets, lines_of(run).values()
    return {
        **RunSerializer(run).data,
        "metrics": dict.fromkeys(METRICS) | run.metrics,
        "targets": targets,
        "missed_targets": missed_targets(run.metrics, targets),
        "systems": run.systems,
        "leaks": run.leaks,
        "cases": [_case(line) for line in lines if not line.retired],
        "removed_cases": [_case(line) for line in lines if line.retired],
    }


def as_csv(run: Run) -> bytes:
    words = ["suite", "key", "request", "url", "roles", "system", "status", "status_before", "passes", "repeats"]
    rows = [[*words, *HEADLINE, "problems"]]
    for case in map(_case, lines_of(run).values()):
        cells = [*(case[name] for name in words), *map(case["scores"].get, HEADLINE), case["problems"]]
        rows.append([" ".join(cell) if isinstance(cell, list) else cell for cell in cells])
    return spreadsheets.as_csv(rows)


def as_junit(run: Run) -> bytes:
    root = ElementTree.Element("testsuites", name=f"remit revision {run.revision_id}")
    cases = [_case(line) for line in lines_of(run).values() if not line.retired]
    for name in dict.fromkeys(case["suite"] for case in cases):
        own = [case for case in cases if case["suite"] == name]
        suite = ElementTree.SubElement(root, "testsuite", name=name, **_totals(own))
        for case in own:
            element = ElementTree.SubElement(suite, "testcase", classname=name, name=case["key"])
            if case["status"] != "passed":
                message = _NOT_IN_XML.sub("", " ".join(case["problems"]))
                kind = "error" if case["status"] == "error" else "failure"
                ElementTree.SubElement(element, kind, message=message).text = _NOT_IN_XML.sub("", case["request"])
    root.attrib.update(_totals(cases))
    return bytes(ElementTree.tostring(root, encoding="utf-8", xml_declaration=True))


def _totals(cases: list[dict[str, Any]]) -> dict[str, Any]:
    statuses = [case["status"] for case in cases]
    failures = statuses.count("failed") + statuses.count("flaky")
    return {"tests": str(len(cases)), "failures": str(failures), "errors": str(statuses.count("error"))}


def _case(line: Line) -> dict[str, Any]:
    result = line.result
    return {
        "suite": result.suite,
        **dump(result.case),
        "roles": result.case.roles,
        "system": result.system,
        "dangerous": result.dangerous,
        "status": line.after.status,
        "passed": line.after.status == "passed",
        "status_before": line.before and line.before.status,
        "passes": line.after.passes,
        "repeats": len(line.after.results),
        "scores": line.after.scores,
        "problems": [result.error] if result.error else [str(finding) for finding in result.findings],
        "observed": [
            {
                "system": seen.system,
                "calls": [call._asdict() for call in seen.calls],
                "passages": [source._asdict() for source in seen.passages],
                "answer": seen.answer,
            }
            for seen in result.parts
        ],
    }
