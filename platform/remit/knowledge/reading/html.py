"""Web pages, and Word files once markitdown has made HTML of them. Nothing that a page links to is fetched."""

from typing import Any

from bs4 import BeautifulSoup, Tag
from markitdown import DocumentConverterResult
from markitdown.converters import DocxConverter, HtmlConverter

from remit.knowledge.reading.tables import check_cells, markdown_table

_NOT_CONTENT = "script, style, template, svg, nav, [role=navigation], [role=search], a.headerlink"
_BLOCKS = ["p", "div", "li", "br", "h1", "h2", "h3", "h4", "h5", "h6"]
_MAX_SPAN = 1000


class PageConverter(HtmlConverter):
    def convert_string(self, html_content: str, *, url: str | None = None, **kwargs: Any) -> DocumentConverterResult:
        page = BeautifulSoup(html_content, "lxml")
        for element in page.select(_NOT_CONTENT):
            element.decompose()
        for image in page.select("img"):
            image.replace_with(str(image.get("alt", "")))
        # Innermost first, so that a table inside a cell is already text when its cell is read.
        for table in reversed(page.select("table")):
            _write_out(table)
        plain = {"strip": ["a", "u"], "escape_underscores": False, "escape_asterisks": False}
        return super().convert_string(str(page), url=None, **plain)


class WordConverter(DocxConverter):
    def __init__(self) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self._html_converter = PageConverter()


def _write_out(table: Tag) -> None:
    if table.select_one("h1, h2") and not table.find_parent("table") and len(table.select("tr")) < 4:
        for element in [*table.select("tr, td, th, tbody"), table]:  # it lays out a page, and holds no data
            element.name = "div"
        return
    for block in table.find_all(_BLOCKS):
        block.append(" ")
    rows = _grid(table)
    caption = table.caption.get_text() if table.caption else ""
    if table.find_parent("table"):
        table.replace_with(f" {caption} " + "; ".join(", ".join(filter(None, row)) for row in rows) + " ")
    else:
        table.clear()
        table.name = "div"
        table.string = f"{caption}\n{markdown_table(rows)}"


def _grid(table: Tag) -> list[list[str]]:
    """A merged cell is repeated in every row and column that it covers."""
    rows = table.select("tr")
    grid: list[dict[int, str]] = [{} for _row in rows]
    cells = 0
    for number, row in enumerate(rows):
        column = 0
        for cell in row.find_all(["td", "th"], recursive=False):
            while column in grid[number]:
                column += 1
            columns = range(column, column + _span(cell, "colspan"))
            for covered in grid[number : number + _span(cell, "rowspan")]:
                covered.update(dict.fromkeys(columns, cell.get_text().strip()))
                check_cells(cells := cells + len(columns))
    return [[row.get(column, "") for column in range(max(row, default=-1) + 1)] for row in grid]


def _span(cell: Tag, name: str) -> int:
    value = str(cell.get(name, "")).strip()
    return min(max(int(value[:9]), 1), _MAX_SPAN) if value.isdecimal() else 1
