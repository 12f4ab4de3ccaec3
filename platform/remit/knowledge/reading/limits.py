"""Which files are taken, and how large they may be."""

from pathlib import PurePath

from remit.errors import Refused
from remit.language import gettext as _

MEGABYTE = 1024 * 1024
MAX_FILE_BYTES = 100 * MEGABYTE
MAX_JSONL_BYTES = 1000 * MEGABYTE
MAX_UNPACKED_BYTES = 200 * MEGABYTE
MAX_PAGES = 2_000
MAX_CELLS = 2_000_000
MAX_CHARACTERS = 20_000_000
MAX_NAME = 300

KINDS = {
    **dict.fromkeys([".md", ".markdown", ".txt", ".text", ".rst"], "text"),
    **dict.fromkeys([".html", ".htm", ".xhtml"], "html"),
    **dict.fromkeys([".csv", ".tsv"], "csv"),
    **dict.fromkeys([".jsonl", ".ndjson"], "jsonl"),
    **dict.fromkeys([".xlsx", ".xlsm"], "xlsx"),
    ".pdf": "pdf",
    ".docx": "docx",
    ".pptx": "pptx",
}


def kind_of(name: str) -> str | None:
    return KINDS.get(PurePath(name).suffix.lower())


def check_file(name: str, size: int) -> None:
    """All that can be told without opening it."""
    kind = kind_of(name)
    if kind is None:
        problem = _("This kind of file cannot be read. Save it as one of these: {kinds}.")
        raise Refused(problem.format(kinds=", ".join(KINDS)))
    if size == 0:
        raise Refused(_("The file is empty."))
    limit = MAX_JSONL_BYTES if kind == "jsonl" else MAX_FILE_BYTES
    check_limit(size, limit, _("The file is larger than {limit} MB. Split it."), MEGABYTE)
    check_limit(len(name), MAX_NAME, _("The name is longer than {limit} characters."))


def check_limit(amount: int, limit: int, problem: str, unit: int = 1) -> None:
    if amount > limit:
        raise Refused(problem.format(limit=f"{limit // unit:,}"))
