"""Turns text into keywords. Every engine is given these, so that all of them find the same things."""

import re
import unicodedata
from functools import lru_cache

import Stemmer

from remit.text import CJK

_WORD = rf"[^\W_{CJK}]+"
_JOINT = re.compile(r"[-_\u2010-\u2013\u2212]|(?<=\d)\.(?=\d)")
_RUN = re.compile(rf"([{CJK}]+)|({_WORD}(?:(?:{_JOINT.pattern}){_WORD})*)")
_ID = re.compile(r"(?=.*\d)(?=.*[a-z])[a-z\d_]{4,}|[\d_]{6,}")
_MAX_LENGTH = 80
_STOP_WORDS = """a an and are as at be by can could did do does for from had has have how i if in into is it its me my
of on or our please s should so t that the their there these they this to was we were what when where which who whom
why will with would you your"""
_STOP = frozenset(_STOP_WORDS.split())


def terms(text: str) -> list[str]:
    """Stems of words, pairs of Chinese characters, and both the whole and the parts of SP-2024-0912."""
    found: list[str] = []
    for characters, word in _RUN.findall(unicodedata.normalize("NFKC", text).casefold()):
        if word:
            found += _terms_of_word(word)
        else:
            found += [characters[start : start + 2] for start in range(len(characters) - 1)] or [characters]
    return found


def is_id(term: str) -> bool:
    return _ID.fullmatch(term) is not None


@lru_cache(50_000)
def _terms_of_word(word: str) -> list[str]:
    parts = _JOINT.split(word[:_MAX_LENGTH])
    stemmer = Stemmer.Stemmer("english", 0)  # one cannot be shared between threads
    stems = [stemmer.stemWord(part) if part.isalpha() else part for part in parts if part and part not in _STOP]
    return [*stems, "_".join(parts)] if len(parts) > 1 else stems
