"""Puts a call's result into words and a table, with no model."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from remit.capabilities.outcome import Failure
from remit.capabilities.templates import as_text, fill_text
from remit.language import gettext as _
from remit.policy.schema.controllers import BROWSER_CORE, BUILT_IN

Table = list[dict[str, Any]]
ROWS_IN_TEXT, ROWS_IN_TABLE, MAX_TEXT = 50, 2000, 20_000
_NAMING = ("display_name", "name", "title", "label", "login")


def present(data: Any, template: str = "", arguments: Mapping[str, Any] | None = None) -> tuple[str, Table | None]:
    """`template` is the offer's `answer`. One that the result cannot fill gives way to the plain listing."""
    table = next(_tables(data), None)
    text = "\n".join(_lines(data, "")).strip()
    values = {
        **(arguments or {}),
        "count": len(table or ()),
        "result": data,
        **(data if isinstance(data, dict) else {}),
    }
    with suppress(Failure):
        if template:
            text = "\n".join([fill_text(template, values), *(_table_lines(table) if table else ())])
    shown = text if len(text) <= MAX_TEXT else text[:MAX_TEXT] + "…"
    return shown, _flat(table[:ROWS_IN_TABLE]) if table else None


def _is_table(data: Any) -> bool:
    return isinstance(data, list) and any(data) and all(isinstance(row, dict) for row in data)


def _tables(data: Any) -> Iterator[Table]:
    if _is_table(data):
        yield data
    elif isinstance(data, dict):
        for value in data.values():
            yield from _tables(value)


def _lines(data: Any, indent: str) -> Iterator[str]:
    if _is_table(data):
        yield from _table_lines(data)
    elif isinstance(data, dict):
        for name, value in data.items():
            if value and (isinstance(value, dict) or _is_table(value)):
                yield f"{indent}{name}:"
                yield from _lines(value, indent + "  ")
            elif value is not None:
                yield f"{indent}{name}: {_('none') if value == [] else as_text(_cell(value))}"
    elif isinstance(data, list):
        yield from (line for item in data for line in _lines(item, indent))
    elif data is not None:
        yield indent + as_text(data)


def _table_lines(table: Table) -> Iterator[str]:
    rows = _flat(table[:ROWS_IN_TEXT])
    for cells in (rows[0], *(row.values() for row in rows)):
        yield " | ".join(" ".join(as_text(cell).split()) for cell in cells)
    if len(table) > ROWS_IN_TEXT:
        yield _("…and {count} more.").format(count=len(table) - ROWS_IN_TEXT)


def _flat(table: Table) -> Table:
    """The same columns in every row, with one plain value in each cell. Wholly empty columns are left out."""
    columns = list(dict.fromkeys(name for row in table for name in row))
    rows = [{name: _cell(row.get(name)) for name in columns} for row in table]
    used = [name for name in columns if any(row[name] != "" for row in rows)]
    return [{name: row[name] for name in used} for row in rows]


def _cell(value: Any) -> Any:
    if isinstance(value, list):
        return ", ".join(as_text(_cell(item)) for item in value)
    if isinstance(value, dict):
        name = next((value[key] for key in _NAMING if value.get(key)), None) if len(value) > 4 else None
        return _cell(name) if name else "; ".join(f"{key}: {as_text(_cell(part))}" for key, part in value.items())
    return "" if value is None else value


def for_people(description: str) -> str:
    """A controller's description. Only the built-in one is Remit's to translate."""
    return _("Reads and operates the page.") if description == BUILT_IN[BROWSER_CORE].description else description
