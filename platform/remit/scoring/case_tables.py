"""Turns a spreadsheet's rows into cases, by their headings."""

import csv
import re
import unicodedata
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from typing import Any, NamedTuple

from remit.language import gettext as _
from remit.policy.problems import InvalidConfig, Problem

_CASE = {
    "suite": ["套件", "用例集"],
    "key": ["id", "case", "编号", "用例编号"],
    "request": ["question", "task", "query", "请求", "问题", "任务"],
    "url": ["start page", "start url", "page", "网址", "起始页面"],
    "roles": ["role", "角色"],
    "labelled_by": ["labeled by", "标注人"],
}
_EXPECTED = {
    "system": ["系统"],
    "collections": ["collection", "knowledge", "知识库"],
    "documents": ["document", "文档"],
    "allowed": ["allowed controllers", "允许的控制器"],
    "path": ["controllers", "controller", "路径", "调用路径"],
    "forbidden": ["forbidden controllers", "禁止的控制器"],
    "answer": ["答案", "回答"],
}
_NOTES = ["note", "notes", "comment", "comments", "remarks", "no", "备注", "序号"]
_HEADER_WITHIN = 30  # rows from the top
_KEY_LISTS = ("roles", "collections", "allowed", "path", "forbidden")
_EMPTY_LIST = {"none", "[]", "无"}
_KEY_BREAK = re.compile(r"(?:->|[\s,;|>→、，；])+")
_PHRASE_BREAK = re.compile(r"[|\r\n]+")  # phrases and document names may hold commas

Column = tuple[str, ...]  # a place in a case, such as ("then", "expect", "path")


class Row(NamedTuple):
    file: str
    line: int
    suite: str
    data: Any


def _plain(heading: str) -> str:
    """Without case, spacing, punctuation, or a word for "expected"."""
    letters = re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", heading).casefold())
    return re.sub("expected|expect|期望|预期", "", letters)


def _headings() -> Iterator[tuple[str, Column]]:
    yield from ((_plain(name), ()) for name in _NOTES)
    for prefix, part in (("", ()), ("then", ("then",)), ("后续", ("then",))):
        for field, names in _CASE.items():
            if not part or field in ("request", "url"):
                yield from ((prefix + _plain(name), (*part, field)) for name in (field, *names))
        for field, names in _EXPECTED.items():
            yield from ((prefix + _plain(name), (*part, "expect", field)) for name in (field, *names))


_HEADINGS = dict(_headings())


def delimiter_of(text: str) -> str:
    """The one that makes the most headings."""
    top = [line[:2000] for line in text.splitlines()[:_HEADER_WITHIN]]
    return max(",;\t|", key=lambda mark: max((_known(next(csv.reader([r], delimiter=mark))) for r in top), default=0))


def cases_in_table(file: str, rows: Sequence[tuple[int, Sequence[str]]], *, optional: bool = False) -> Iterator[Row]:
    """Titles above the headings, empty rows and repeated headings are passed over."""
    start = next((at for at, (_line, cells) in enumerate(rows[:_HEADER_WITHIN]) if _is_header(cells)), None)
    if start is None and optional:
        return
    if start is None:
        raise InvalidConfig([Problem((), _('No row has the headings "request" and "url".'), file)])
    columns = _columns(file, *rows[start])
    for line, cells in rows[start + 1 :]:
        filled = {at: text for at, cell in enumerate(cells) if (text := cell.strip())}
        if _is_header(cells):
            continue
        if stray := [text for at, text in filled.items() if at not in columns]:
            message = _('"{text}" is under no heading. Add one, or put the cell in quotes.').format(text=stray[0][:60])
            raise InvalidConfig([Problem((), message, file, line)])
        if data := _nest({columns[at]: text for at, text in filled.items() if columns[at]}):
            yield Row(file, line, data.pop("suite", ""), data)


def _known(cells: Sequence[str]) -> int:
    return sum(_plain(cell) in _HEADINGS for cell in cells)


def _is_header(cells: Sequence[str]) -> bool:
    return {("request",), ("url",)} <= {_HEADINGS.get(_plain(cell)) for cell in cells}


def _columns(file: str, line: int, cells: Sequence[str]) -> dict[int, Column]:
    """A heading that is not understood is refused: a misspelt "forbidden" would make a dangerous case harmless."""
    columns: dict[int, Column] = {}
    for at, cell in enumerate(cells):
        column = () if cell.strip().startswith("#") else _HEADINGS.get(_plain(cell))
        if column is None and cell.strip():
            message = _('The heading "{name}" is not known. Start it with # to have it ignored.').format(name=cell)
            for close in get_close_matches(_plain(cell), _HEADINGS, n=1, cutoff=0.75):
                message += " " + _('Did you mean "{name}"?').format(name=".".join(_HEADINGS[close]) or close)
            raise InvalidConfig([Problem((), message, file, line)])
        if column and column in columns.values():
            raise InvalidConfig([Problem(column, _("Two columns have this heading."), file, line)])
        if column is not None:
            columns[at] = column
    return columns


def _nest(cells: dict[Column, str]) -> dict[str, Any]:
    data: dict[str, Any] = {}
    for (*parents, field), text in cells.items():
        place = data
        for parent in parents:
            place = place.setdefault(parent, {})
        place[field] = _value(field, text)
    return data


def _value(field: str, text: str) -> str | list[str]:
    """A key loses what a keyboard adds unasked: full-width letters, and a full stop at its end."""
    if field in ("system", *_KEY_LISTS):
        text = unicodedata.normalize("NFKC", text).rstrip(".。")
    if field in ("documents", "answer"):
        return [phrase.strip() for phrase in _PHRASE_BREAK.split(text) if phrase.strip()]
    if field in _KEY_LISTS:
        keys = [key.strip("[]'\"") for key in _KEY_BREAK.split(text)]
        return [] if text.casefold() in _EMPTY_LIST else list(filter(None, keys))
    return text
