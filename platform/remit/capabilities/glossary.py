"""Common business words in English and Chinese, for controllers that are described in only one of the two."""

from functools import cache, lru_cache
from importlib.resources import files

from remit.capabilities.words import is_cjk, stem, words

_LONGEST = 4  # words or Chinese characters in one entry


@lru_cache(maxsize=16_384)
def gloss(text: str) -> str:
    """Its known words in the other language, in order, each with its synonyms."""
    tokens, at = _stems(text), 0
    found: list[str] = []
    while at < len(tokens):
        size = next((size for size in range(_LONGEST, 1, -1) if tokens[at : at + size] in _entries()), 1)
        found += _entries().get(tokens[at : at + size], ())
        at += size
    return " ".join(word for word in dict.fromkeys(found) if is_cjk(word) != is_cjk(text))


def _stems(text: str) -> tuple[str, ...]:
    return tuple(map(stem, words(text)))


@cache
def _entries() -> dict[tuple[str, ...], list[str]]:
    entries: dict[tuple[str, ...], list[str]] = {}
    for line in files(__package__).joinpath("glossary.txt").read_text(encoding="utf-8").splitlines():
        left, right = line.split(" = ")
        english, chinese = left.split(", "), right.split()
        for phrase in (*english, *chinese):
            entries.setdefault(_stems(phrase), []).extend(english if is_cjk(phrase) else chinese)
    return entries
