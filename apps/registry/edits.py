"""One part's change, as plain data. A suite's change is told case by case."""

from collections.abc import Iterator
from typing import NamedTuple

from apps.registry.snapshots import Data
from remit.policy.schema import SECTIONS, Case, Spec


class Edit(NamedTuple):
    section: str  # a top-level key of the configuration, or "cases"
    key: str  # for a case, SUITE/CASE
    before: Data | None
    after: Data | None

    def by_row(self) -> Iterator["Edit"]:
        """The same change, with one edit for each row of the draft's tables that it touches."""
        if self.section != "suites":
            yield self
            return
        before, after = without_cases(self.before), without_cases(self.after)
        if before != after:
            yield Edit("suites", self.key, before, after)
        old, new = cases_of(self.before), cases_of(self.after)
        for key in old | new:
            if old.get(key) != new.get(key):
                yield Edit("cases", f"{self.key}/{key}", old.get(key), new.get(key))


def cases_of(suite: Data | None) -> dict[str, Data]:
    return {case["key"]: case for case in (suite or {}).get("cases", [])}


def without_cases(suite: Data | None) -> Data | None:
    return None if suite is None else {field: value for field, value in suite.items() if field != "cases"}


def spec_of(section: str) -> type[Spec]:
    return Case if section == "cases" else SECTIONS[section]
