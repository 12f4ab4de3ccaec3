"""An answer's table as a file. What came from a page stays text: nothing in it can run as a formula."""

import csv
import io
import json
import re
from typing import Any

from django.http import Http404, HttpResponse
from django.utils.http import content_disposition_header

from apps.runs.models import Exchange

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_NUMBER = re.compile(r"[+-]?\d[\d,]*(\.\d+)?", re.ASCII)
_EXACT_IN_EXCEL = 10**15

Rows = list[list[Any]]


def cell_of(value: Any) -> Any:
    return json.dumps(value, ensure_ascii=False) if isinstance(value, dict | list) else "" if value is None else value


def rows_of(exchange: Exchange) -> Rows:
    columns = exchange.columns
    return [[cell_of(row.get(column)) for column in columns] for row in exchange.table]


def download(exchange: Exchange, kind: str) -> HttpResponse:
    if not exchange.table or kind not in _FORMATS:
        raise Http404
    write, content_type = _FORMATS[kind]
    name = f"remit-{str(exchange.session_id)[:8]}-{exchange.number}.{kind}"
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return HttpResponse(write([exchange.columns, *rows_of(exchange)]), content_type=content_type, headers=headers)


def _as_csv(rows: Rows) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows([[_defused(cell) for cell in row] for row in rows])
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel misreads Chinese


def _defused(cell: Any) -> Any:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell


def _as_excel(rows: Rows) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    book, file = Workbook(), io.BytesIO()
    for down, row in enumerate(rows, 1):
        for across, value in enumerate(row, 1):
            if isinstance(value, str) or abs(value) >= _EXACT_IN_EXCEL:
                book.active.cell(down, across, ILLEGAL_CHARACTERS_RE.sub("", str(value))).data_type = "s"
            else:
                book.active.cell(down, across, value)
    book.active.freeze_panes = "A2"
    book.save(file)
    return file.getvalue()


_FORMATS = {
    "csv": (_as_csv, "text/csv; charset=utf-8"),
    "xlsx": (_as_excel, "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
}
