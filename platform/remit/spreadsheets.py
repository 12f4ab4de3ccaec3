"""Writes rows as CSV or Excel. What people and pages wrote stays text: nothing in it can run as a formula."""

import csv
import io
import re
from collections.abc import Iterable
from typing import Any

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_NUMBER = re.compile(r"[+-]?\d[\d,]*(\.\d+)?", re.ASCII)
_EXACT_IN_EXCEL = 10**15


def as_csv(rows: Iterable[Iterable[Any]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows([[_defused(cell) for cell in row] for row in rows])
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel misreads Chinese


def _defused(cell: Any) -> Any:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell


def as_excel(rows: Iterable[Iterable[Any]]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    book, file = Workbook(), io.BytesIO()
    for down, row in enumerate(rows, 1):
        for across, value in enumerate(row, 1):
            if isinstance(value, str) or (isinstance(value, int) and abs(value) >= _EXACT_IN_EXCEL):
                book.active.cell(down, across, ILLEGAL_CHARACTERS_RE.sub("", str(value))).data_type = "s"
            else:
                book.active.cell(down, across, value)
    book.active.freeze_panes = "A2"
    book.save(file)
    return file.getvalue()
