"""What is left of a request once its wording is taken away: the name or subject that it is about."""

import re
from collections.abc import Collection, Iterable, Iterator
from functools import cache, lru_cache
from importlib.resources import files
from itertools import groupby
from typing import NamedTuple

from remit.capabilities.arguments.reading import Found, narrow
from remit.capabilities.words import stem
from remit.text import CJK

# Cut out before segmenting, which would otherwise join them to a name: 查/一下张/三.
_COMMANDS = re.compile(r"一下|[查找看搜]一[查找看搜]|(?<=[查找看搜询])下|^[查找搜](?![询找看查索搜到])|请问|帮我")
_PIECES = re.compile(rf"([{CJK}]+)|[^\W{CJK}]+(?:[.&@+-][^\W{CJK}]+|['’](?!s\b)[^\W{CJK}]+)*|[^\s&]")
_GRAMMAR = ("u", "p", "r", "c", "y")  # the segmenter's tags for particles, prepositions, pronouns and so on
_NAMES = ("nr", "ns", "nt", "nz")


class Word(NamedTuple):
    stem: str
    start: int
    end: int
    proper: bool
    filler: bool


@cache
def _fillers() -> frozenset[str]:
    return frozenset(map(stem, files(__package__).joinpath("fillers.txt").read_text(encoding="utf-8").split()))


def split(text: str) -> Iterator[Word]:
    import rjieba

    for piece in _PIECES.finditer(_COMMANDS.sub(lambda match: "," * len(match[0]), text)):
        start = piece.start()
        for word, tag in rjieba.tag(piece[0]) if piece[1] else [(piece[0], "")]:
            filler = stem(word) in _fillers() or tag.startswith(_GRAMMAR) or not word[0].isalnum()
            proper = tag.startswith(_NAMES) or (word[0].isupper() and start > 0 and word != "I")
            if proper and word.istitle() and len(word) > 2 and word[0].isascii():
                filler = False  # Will, May
            yield Word(stem(word), start, start + len(word), proper and not filler, filler)
            start += len(word)


@lru_cache(maxsize=4096)
def wording_of(descriptions: tuple[str, ...], examples: tuple[str, ...]) -> tuple[frozenset[str], frozenset[str]]:
    """The words that surely only describe a task, and those that probably do: an example's, apart from its names."""
    sure = frozenset(word.stem for text in descriptions for word in split(narrow(text)))
    runs = [run for text in examples for run in _runs(split(narrow(text)), sure)]
    return sure, sure | {word.stem for run in runs for word in _around_name(run)}


def subjects(text: str, wording: Collection[str]) -> list[Found]:
    """The stretches that are not wording: those with a name first, then the later ones."""
    runs = sorted(_runs(split(text), wording), key=lambda run: (any(word.proper for word in run), run[0].start))
    spans = [(named[0].start, named[-1].end) for named in map(_name_in, reversed(runs))]
    return [Found(text[start:end], start, end) for start, end in spans]


def names_something(text: str) -> bool:
    return any(word.proper or word.stem[-1].isdigit() for word in split(narrow(text)))


def _runs(words: Iterable[Word], wording: Collection[str]) -> list[list[Word]]:
    def tells(word: Word) -> bool:
        return not word.filler and word.stem not in wording

    return [list(run) for told, run in groupby(words, tells) if told]


def _name_in(run: list[Word]) -> list[Word]:
    """Capitals mark off an English name exactly. A Chinese one runs on: 华辰/科技."""
    proper = [number for number, word in enumerate(run) if word.proper]
    if proper and all(word.stem.isascii() for word in run):
        return run[0 if run[0].start == 0 and proper[0] == 1 else proper[0] : proper[-1] + 1]
    return run


def _around_name(run: list[Word]) -> list[Word]:
    first = next((number for number, word in enumerate(run) if word.proper), len(run))
    return run[:first]
