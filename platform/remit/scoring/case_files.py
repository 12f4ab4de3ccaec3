"""Reads cases from CSV, Excel and YAML files."""

import csv
import io
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import PurePath
from typing import Any

from pydantic import ValidationError

from remit.config_files.parsing import YamlFile
from remit.errors import Refused
from remit.language import gettext as _
from remit.policy.problems import InvalidConfig, Place, Problem
from remit.policy.schema import Case, digest
from remit.policy.validation import problems_of
from remit.scoring.case_tables import Row, cases_in_table, delimiter_of

MAX_BYTES = 10 * 1024 * 1024
MAX_CASES = 20_000
_MAX_UNPACKED = 100 * 1024 * 1024
_MAX_COLUMNS = 200


def read_cases(name: str, content: bytes, suite: str) -> dict[str, list[Case]]:
    """By suite. `suite` takes the cases that name none. Any problem refuses the whole file."""
    if len(content) > MAX_BYTES:
        raise Refused(_("{name} is larger than {limit} MB.").format(name=name, limit=MAX_BYTES // 1024 // 1024))
    found: dict[str, dict[str, tuple[Case, int]]] = {}
    problems = []
    for count, row in enumerate(_rows(name, content), 1):
        if count > MAX_CASES:
            raise Refused(_("{name} has more than {limit} cases. Split it.").format(name=name, limit=MAX_CASES))
        try:
            case = Case.model_validate(_with_key(row.data))
        except ValidationError as error:
            problems += [problem._replace(file=row.file, line=row.line) for problem in problems_of(error)]
            continue
        first, line = found.setdefault(row.suite or suite, {}).setdefault(case.key, (case, row.line))
        if first != case:
            message = _('The key "{key}" is also used on line {line}.').format(key=case.key, line=line)
            problems.append(Problem((), message, row.file, row.line))
    if problems or not found:
        raise InvalidConfig(problems or [Problem((), _("There are no cases in this file."), name)])
    return {key: [case for case, _line in cases.values()] for key, cases in found.items()}


def _with_key(data: Any) -> Any:
    """A key made from the question, so that importing a corrected file again replaces its cases."""
    if not isinstance(data, dict) or "key" in data:
        return data
    return {"key": f"case-{digest([data.get(field) for field in ('request', 'url', 'roles')])[:8]}", **data}


def _rows(name: str, content: bytes) -> Iterator[Row]:
    extension = PurePath(name).suffix.lower()
    if extension in (".yaml", ".yml", ".json"):
        return _yaml_rows(name, content)
    if extension in (".xlsx", ".xlsm"):
        return _workbook_rows(name, content)
    if extension in (".csv", ".tsv", ".txt"):
        return _csv_rows(name, content)
    raise Refused(_("{name} is not a .csv, .xlsx or .yaml file. Save it as one of those.").format(name=name))


def _csv_rows(name: str, content: bytes) -> Iterator[Row]:
    from remit.knowledge.reading.encodings import decode

    text, _encoding = decode(content)
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter_of(text), skipinitialspace=True, strict=True)
    try:
        yield from cases_in_table(name, [(reader.line_num, cells) for cells in reader])
    except csv.Error as error:
        message = _("This is not valid CSV: {detail}. Check the quotes.").format(detail=error)
        raise InvalidConfig([Problem((), message, name, reader.line_num)]) from None


def _workbook_rows(name: str, content: bytes) -> Iterator[Row]:
    """Sheets with no row of case headings, such as notes, are passed over."""
    import openpyxl

    try:
        if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist()) > _MAX_UNPACKED:
            raise Refused(_("{name} is too large once unpacked. Split it.").format(name=name))
        sheets = openpyxl.load_workbook(io.BytesIO(content), data_only=True).worksheets
    except (zipfile.BadZipFile, KeyError, ValueError, SyntaxError, OSError):
        raise Refused(_("{name} is not an Excel workbook, or has a password.").format(name=name)) from None
    for sheet in sheets:
        yield from cases_in_table(f"{name} [{sheet.title}]", _grid(sheet), optional=len(sheets) > 1)


def _grid(sheet: Any) -> list[tuple[int, Sequence[str]]]:
    """A merged cell counts in each of its rows, as it reads."""
    height, width = min(sheet.max_row, 3 * MAX_CASES), min(sheet.max_column, _MAX_COLUMNS)
    rows = sheet.iter_rows(max_row=height, max_col=width, values_only=True)
    grid = [["" if value is None else str(value) for value in row] for row in rows]
    for merged in sheet.merged_cells.ranges:
        for row in grid[merged.min_row : merged.max_row] if merged.min_col <= width else ():
            row[merged.min_col - 1] = grid[merged.min_row - 1][merged.min_col - 1]
    return list(enumerate(grid, 1))


def _yaml_rows(name: str, content: bytes) -> Iterator[Row]:
    """A list of cases, one suite, or a configuration's `suites`."""
    file = YamlFile(name, content)
    for document in file.documents():
        lists: list[tuple[Place, str, Any]] = [((), "", document)]
        if isinstance(document, dict) and isinstance(suites := document.get("suites"), dict):
            specs = {key: spec for key, spec in suites.items() if isinstance(spec, dict)}
            lists = [(("suites", key, "cases"), key, spec.get("cases", [])) for key, spec in specs.items()]
        elif isinstance(document, dict):
            lists = [(("cases",), "", document.get("cases"))]
        for place, suite, cases in lists:
            if not isinstance(cases, list):
                raise InvalidConfig([Problem(place, _("This should be a list of cases."), name, 1)])
            yield from (Row(name, file.lines.get((*place, at), 0), suite, data) for at, data in enumerate(cases))
