"""Reads and writes a snapshot by the rows of the draft's tables, in which a case stands apart from its suite."""

from collections.abc import Callable, Mapping

from apps.registry.edits import cases_of, without_cases
from apps.registry.manifests import Name
from apps.registry.snapshots import Data, Snapshot

Parts = Mapping[Name, Data | None]  # None deletes a part
Plan = Callable[[Snapshot], Parts]  # works out an edit from the draft as it then is


def read(draft: Snapshot, name: Name) -> Data | None:
    section, key = name
    if section == "cases":
        suite, _, case = key.partition("/")
        return cases_of(draft.data(("suites", suite))).get(case)
    return without_cases(draft.data(name)) if section == "suites" else draft.data(name)


def as_parts(draft: Snapshot, rows: Parts) -> dict[Name, Data | None]:
    """A suite's row keeps its cases, and a case of an unknown suite creates it."""
    parts = {name: data for name, data in rows.items() if name[0] not in ("suites", "cases")}
    for suite in {key.partition("/")[0] for section, key in rows if section in ("suites", "cases")}:
        current = draft.data(("suites", suite))
        own = rows.get(("suites", suite), current or {})
        cases: dict[str, Data | None] = {f"{suite}/{key}": case for key, case in cases_of(current).items()}
        cases |= {
            key: case for (section, key), case in rows.items() if section == "cases" and key.startswith(f"{suite}/")
        }
        parts["suites", suite] = None if own is None else own | {"cases": [case for case in cases.values() if case]}
    return parts
