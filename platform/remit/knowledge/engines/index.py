"""What an engine must do. An index holds no text of record: it can always be made again from the database."""

import hashlib
import re
from collections.abc import Iterable, Sequence
from datetime import date
from typing import NamedTuple, Protocol

from remit.knowledge.ports import Vectors


class Entry(NamedTuple):
    id: int
    terms: list[str]
    vector: Vectors
    sub_domain: str = ""
    doc_type: str = ""
    updated: date | None = None


class Filters(NamedTuple):
    sub_domain: str = ""
    doc_type: str = ""
    updated_after: date | None = None  # both days count
    updated_before: date | None = None


NO_FILTERS = Filters()


class Found(NamedTuple):
    ids: set[int]
    frequencies: dict[str, int]  # for each term asked about, how many of all the entries hold it


class Index(Protocol):
    def stamp(self) -> str:
        """What the last finished `update` was given. Empty if there has been none."""

    def size(self) -> int: ...

    def update(self, stamp: str, added: Iterable[Entry], removed: Sequence[int] = (), *, afresh: bool = False) -> None:
        """`afresh` first forgets everything, and must be set the first time. Repeating an update does no harm."""

    def find(self, terms: Sequence[str], vector: Vectors, limit: int, filters: Filters = NO_FILTERS) -> Found:
        """The best `limit` entries by keywords, together with the best by vector."""


def index_name(collection: str) -> str:
    """Fit for any file system or server, and different for keys that differ only in case."""
    readable = re.sub(r"[^a-z0-9_]", "", collection.lower())[:40]
    return f"{readable}_{hashlib.sha256(collection.encode()).hexdigest()[:12]}"
