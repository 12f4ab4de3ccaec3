"""Writes tables as Markdown in which every row stands by itself."""

import csv
import io
from collections.abc import Iterable, Iterator
from datetime import datetime, time
from typing import Any

import openpyxl

from remit.knowledge.reading.limits import MAX_CELLS, check_limit
from remit.language import gettext as _

_HEADER_WITHIN = 10  # rows from the top


def markdown_table(rows: Iterable[Iterable[str]]) -> str:
    """Leaves out empty rows and columns. Titles above the header become text."""
    cells = ([" ".join(cell.split()).replace("|", "\\|") for cell in row] for row in rows)
    grid = [row for row in cells if any(row)]
    if not grid:
        return ""
    columns = sorted({column for row in grid for column, cell in enumerate(row) if cell})
    check_cells(len(grid) * len(columns))
    filled = [list(dict.fromkeys(filter(None, row))) for row in grid[:_HEADER_WITHIN]]
    start = next((number for number, row in enumerate(filled) if len(row) > max(1, len(columns) / 3)), 0)
    table = [[row[column] if column < len(row) else "" for column in columns] for row in grid[start:]]
    if len(table) > 2 and _groups_columns(table[0], table[1]):
        table[:2] = [[" ".join(dict.fromkeys(names)).strip() for names in zip(*table[:2], strict=True)]]
    table.insert(1, ["---"] * len(columns))
    return "".join(f"{' '.join(row)}\n\n" for row in filled[:start]) + "".join(f"| {' | '.join(r)} |\n" for r in table)


def _groups_columns(upper: list[str], lower: list[str]) -> bool:
    """Whether the first row only spans the columns, which the second one names."""
    names_all = all(lower) and not any(character.isdigit() for name in lower for character in name)
    return names_all and bool(upper[0]) and 3 * len(set(upper) - {""}) <= 2 * len(set(lower))


def check_cells(count: int) -> None:
    check_limit(count, MAX_CELLS, _("A table has more than {limit} cells. Split it."))


def csv_table(text: str) -> str:
    sample = text[:20_000].splitlines()[:50]
    delimiter = max(",;\t|", key=lambda mark: sum(len(row) > 1 for row in csv.reader(sample, delimiter=mark)))
    return markdown_table(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter))


def sheet_tables(data: bytes) -> Iterator[tuple[str, str]]:
    """markitdown reads workbooks through pandas, which empties merged cells and turns "007" into 7."""
    for unread in openpyxl.load_workbook(io.BytesIO(data), read_only=True).worksheets:
        check_cells((unread.max_row or 0) * (unread.max_column or 0))  # by the size that it states, which is quick
    for sheet in openpyxl.load_workbook(io.BytesIO(data), data_only=True).worksheets:
        check_cells(sheet.max_row * sheet.max_column)
        grid = [[_shown(value) for value in row] for row in sheet.iter_rows(values_only=True)]
        for merged in sheet.merged_cells.ranges:
            for row, column in merged.cells:
                grid[row - 1][column - 1] = grid[merged.min_row - 1][merged.min_col - 1]
        yield sheet.title, markdown_table(grid)


def _shown(value: Any) -> str:
    if isinstance(value, datetime) and value.time() == time.min:
        return value.date().isoformat()
    if isinstance(value, float):
        return f"{value:.15g}"
    return "" if value is None else str(value)
