"""Reads one file into its documents."""

import io
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import PurePath
from typing import NamedTuple

from markitdown import DocumentConverter, ResourceLimitExceeded, StreamInfo
from markitdown.converters import PdfConverter, PptxConverter
from pypdf import PdfReader, PdfWriter

from remit.errors import Refused
from remit.knowledge.chunking import chunks
from remit.knowledge.reading import limits
from remit.knowledge.reading.encodings import decode
from remit.knowledge.reading.html import PageConverter, WordConverter
from remit.knowledge.reading.records import Record, json_lines
from remit.knowledge.reading.tables import csv_table, sheet_tables
from remit.language import gettext as _
from remit.text import storable

_PADDING = re.compile(r"(?<= ) +|(?<=---)-+")  # what lines a table's columns up
Parts = Iterable[tuple[str, str]]  # each is a place, and the Markdown there


class Reading(NamedTuple):
    records: list[Record]
    encoding: str  # empty for a format that has none


def read(name: str, data: bytes, encoding: str = "") -> Reading:
    """Raises Refused, saying why, for a file that gives no text."""
    limits.check_file(name, len(data))
    kind = limits.kind_of(name) or ""
    try:
        if kind in _BINARY:
            return Reading([_record(name, _BINARY[kind](data))], "")
        text, encoding = decode(data, encoding)
        records = list(json_lines(text)) if kind == "jsonl" else [_record(name, [("", _markdown(kind, text))])]
    except Refused:
        raise
    except ResourceLimitExceeded as error:
        raise Refused(_("The file is too large to read. Split it. {error}").format(error=error)) from error
    except Exception as error:  # the parsers raise errors of every kind for a damaged file
        problem = _("The file is damaged, protected by a password, or not what its name says: {error}")
        raise Refused(problem.format(error=storable(str(error) or repr(error))[:300])) from error
    if not records:
        raise Refused(_("The file holds no text."))
    return Reading(records, encoding)


def _record(name: str, parts: Parts) -> Record:
    found, length = [], 0
    for place, markdown in parts:
        _check_length(length := length + len(markdown))
        found += chunks(storable(markdown), storable(place))
    if not found and limits.kind_of(name) == "pdf":
        raise Refused(_("This PDF has no text layer, so it is probably a scan. Run OCR on it and add it again."))
    if not found:
        raise Refused(_("The file holds no text."))
    return Record(name, PurePath(name).stem, found)


def _check_length(length: int) -> None:
    limits.check_limit(length, limits.MAX_CHARACTERS, _("The text is longer than {limit} characters. Split it."))


def _markdown(kind: str, text: str) -> str:
    _check_length(len(text))
    return _TEXT[kind](storable(text))


def _convert(converter: DocumentConverter, data: bytes) -> str:
    return converter.convert(io.BytesIO(data), StreamInfo()).markdown


def _pdf(data: bytes) -> Iterator[tuple[str, str]]:
    """Page by page, because the converter does not say where a page ends."""
    pages = PdfReader(io.BytesIO(data)).pages
    limits.check_limit(len(pages), limits.MAX_PAGES, _("The PDF has more than {limit} pages. Split it."))
    for number, page in enumerate(pages, 1):
        writer, alone = PdfWriter(), io.BytesIO()
        writer.add_page(page, excluded_keys=["/Annots", "/B"])
        writer.write(alone)
        yield f"p. {number}", _PADDING.sub("", _convert(PdfConverter(), alone.getvalue()))


def _slides(data: bytes) -> Parts:
    markdown = re.sub(r"!\[(.*?)\]\(.*?\)", r"\1", _convert(PptxConverter(), _unpackable(data)))  # type: ignore[no-untyped-call]
    slides = re.split(r"<!-- Slide number: \d+ -->", markdown)[1:]
    return [(f"p. {number}", slide) for number, slide in enumerate(slides, 1)]


def _unpackable(data: bytes) -> bytes:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        unpacked = sum(member.file_size for member in archive.infolist())
    problem = _("The file unpacks to more than {limit} MB. Split it.")
    limits.check_limit(unpacked, limits.MAX_UNPACKED_BYTES, problem, limits.MEGABYTE)
    return data


_BINARY: dict[str, Callable[[bytes], Parts]] = {
    "pdf": _pdf,
    "pptx": _slides,
    "docx": lambda data: [("", _convert(WordConverter(), _unpackable(data)))],
    "xlsx": lambda data: sheet_tables(_unpackable(data)),
}
_TEXT: dict[str, Callable[[str], str]] = {
    "text": str,
    "csv": csv_table,
    "html": lambda text: PageConverter().convert_string(text).markdown,
}
