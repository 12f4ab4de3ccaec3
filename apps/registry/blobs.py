"""Texts stored under their hash. A long one is cut into pieces, so that a small edit stores little."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Mapping

from apps.registry.models import Blob

_LONG = 8192
_BATCH = 900  # under the oldest SQLite's limit on parameters
_ITEM_END = re.compile(r"(?<=}, )(?={)")  # between two objects of a list, such as a suite's cases


def write(texts: Mapping[str, str]) -> None:
    rows = (row for digest, text in texts.items() for row in _rows(digest, text))
    Blob.objects.bulk_create(rows, ignore_conflicts=True, batch_size=_BATCH // 3)


def read(digests: Iterable[str]) -> dict[str, str]:
    wanted = list(digests)
    rows: list[tuple[str, str, bool]] = []
    for start in range(0, len(wanted), _BATCH):
        rows += Blob.objects.filter(pk__in=wanted[start : start + _BATCH]).values_list("digest", "text", "in_pieces")
    cut = {digest: text.split() for digest, text, in_pieces in rows if in_pieces}
    pieces = read({piece for listed in cut.values() for piece in listed}) if cut else {}
    return {
        digest: "".join(map(pieces.__getitem__, cut[digest])) if digest in cut else text for digest, text, _ in rows
    }


def _rows(digest: str, text: str) -> Iterator[Blob]:
    pieces = list(_pieces(text)) if len(text) > _LONG else [text]
    if len(pieces) == 1:
        yield Blob(digest, text)
        return
    names = [hashlib.sha256(b"piece:" + piece.encode()).hexdigest() for piece in pieces]
    yield from map(Blob, names, pieces)
    yield Blob(digest, " ".join(names), in_pieces=True)


def _pieces(text: str) -> Iterator[str]:
    """The content decides where a piece ends, so an insertion leaves the other pieces as they were."""
    items: list[str] = []
    for item in _ITEM_END.split(text):
        items.append(item)
        if hashlib.sha256(item.encode()).digest()[0] % 32 == 0:
            yield "".join(items)
            items = []
    if items:
        yield "".join(items)
