"""An answer's table, as rows and as a download."""

import json
from typing import Any

from django.http import Http404, HttpResponse
from django.utils.http import content_disposition_header

from apps.runs.models import Exchange
from remit.spreadsheets import as_csv, as_excel

_FORMATS = {
    "csv": (as_csv, "text/csv; charset=utf-8"),
    "xlsx": (as_excel, "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
}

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
