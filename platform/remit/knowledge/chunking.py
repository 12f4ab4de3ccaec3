"""Cuts Markdown into passages that follow its headings and keep each table row with its header."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from remit.text import CJK

# Sizes are in estimated tokens. A section stays whole if the embedding model can read all of it.
WHOLE = 450
PART = 220
_MAX_PLACE = 300
_HEADING = re.compile(r" {0,3}(#{1,6})[ \t]+(\S.*)")
_UNDERLINE = re.compile(r"(={3,}|-{3,})\s*")
_FENCE = re.compile(r"\s*(```|~~~)")
_TABLE_RULE = re.compile(r"(?=.*-)(?=.*\|)[\s|:-]+")
_CJK_RUN = re.compile(f"[{CJK}]+")
# Where to cut, best first: paragraphs, sentences, lines, clauses, words.
_CUTS = [
    re.compile(after)
    for after in (r"(?<=\n\n)", r"(?<=[。！？；])|(?<=[.!?]\s)", r"(?<=\n)", r"(?<=[，、,;])", r"(?<=\s)")
]


class Chunk(NamedTuple):
    place: str
    text: str


def chunks(markdown: str, place: str = "") -> list[Chunk]:
    return [
        Chunk(" › ".join(filter(None, [place, *headings]))[:_MAX_PLACE], part.strip())
        for headings, lines in _sections(markdown.splitlines())
        for part in _parts(lines)
        if part.strip()
    ]


def searchable(title: str, place: str, text: str) -> str:
    """What the models and the keyword index are given: a passage under the names of what it is part of."""
    return "\n".join(filter(None, [title, place, text]))


def size(text: str) -> float:
    others = len(text) if text.isascii() else len(_CJK_RUN.sub("", text))
    return 0.27 * others + 0.7 * (len(text) - others)


def _sections(lines: list[str]) -> Iterator[tuple[list[str], list[str]]]:
    """A heading with nothing under it stays with the next section."""
    path: dict[int, str] = {}
    section: list[str] = []
    has_body = fenced = False
    for previous, line, following in zip(["", *lines], lines, [*lines[1:], ""], strict=False):
        fenced ^= bool(_FENCE.match(line))
        if not fenced and (heading := _heading(previous, line, following)):
            if has_body:
                yield list(path.values()), section
                section, has_body = [], False
            level, name = heading
            path = {depth: outer for depth, outer in path.items() if depth < level} | {level: name}
        elif not fenced and _UNDERLINE.fullmatch(line):
            continue
        else:
            has_body |= bool(line.strip())
        section.append(line)
    yield list(path.values()), section


def _heading(previous: str, line: str, following: str) -> tuple[int, str] | None:
    if marked := _HEADING.match(line):
        return len(marked[1]), marked[2].strip(" #*")
    if line.strip() and not previous.strip(" =-") and _UNDERLINE.fullmatch(following):
        return 1 if following.startswith("=") else 2, line.strip()
    return None


def _parts(lines: list[str]) -> list[str]:
    text = "\n".join(lines)
    has_table = any(map(_TABLE_RULE.fullmatch, lines))
    if size(text) <= (PART if has_table else WHOLE):
        return [text]
    pieces: list[str] = []
    for _is_table, group in groupby(lines, lambda line: has_table and "|" in line):
        block = list(group)
        is_table = len(block) > 2 and _TABLE_RULE.fullmatch(block[1])
        pieces += _table_parts(block) if is_table else _cut("\n".join(block) + "\n")
    return _pack(pieces)


def _table_parts(lines: list[str]) -> list[str]:
    header = f"{lines[0]}\n{lines[1]}\n"
    if size(header) > WHOLE:  # repeating it would leave no room for a row
        return _cut("\n".join(lines) + "\n")
    rows = [piece for row in lines[2:] for piece in ([row + "\n"] if size(row) <= WHOLE else _cut(row + "\n"))]
    return [header + part for part in _pack(rows)]


def _cut(text: str, depth: int = 0) -> list[str]:
    if size(text) <= PART:
        return [text]
    if depth == len(_CUTS):
        return [text[start : start + PART] for start in range(0, len(text), PART)]
    return [piece for part in _CUTS[depth].split(text) for piece in _cut(part, depth + 1)]


def _pack(pieces: Iterable[str]) -> list[str]:
    """A short start, such as a heading, is never left alone."""
    parts, filled = [""], 0.0
    for piece in pieces:
        needed = size(piece)
        if filled + needed > PART and filled > PART / 8:
            parts.append("")
            filled = 0
        parts[-1] += piece
        filled += needed
    return parts
