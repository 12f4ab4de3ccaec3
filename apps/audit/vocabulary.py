"""Spares a search most of the log. Each thousand entries have their distinct words listed once.

The lists only rule stretches out, and the entries of the others are then read. So a search finds just what a scan
would: any part of a word, in any script, on either database.
"""

import re
from collections.abc import Iterable
from itertools import pairwise
from operator import attrgetter

from django.db.models import Q

from apps.audit.models import SEARCHED, Entry, Stretch

LENGTH = 1000
_MOST_GAPS = 100  # keeps the query short
_WORD = re.compile(r"[a-z0-9_\x80-\U0010ffff]+")
_texts_of = attrgetter(*SEARCHED)


def catch_up(most: int) -> bool:
    """Lists up to this many finished stretches, and says whether that was all."""
    finished = (Entry.objects.values_list("pk", flat=True).first() or 0) // LENGTH
    waiting = sorted(set(range(finished)).difference(Stretch.objects.values_list("pk", flat=True)))
    for number in waiting[:most]:
        entries = Entry.objects.filter(number__range=span(number)).values_list(*SEARCHED, named=True)
        Stretch.objects.bulk_create([Stretch(number, " ".join(sorted(words_of(entries))))], ignore_conflicts=True)
    return len(waiting) <= most


def span(stretch: int) -> tuple[int, int]:
    """The numbers of its first and last entries."""
    return stretch * LENGTH + 1, (stretch + 1) * LENGTH


def words_of(entries: Iterable[object]) -> set[str]:
    return _words(" ".join({text for entry in entries for text in _texts_of(entry)}))


def may_hold(search: str) -> Q:
    """The entries outside the stretches that lack a word of the search."""
    holds_all = Q(*(Q(words__contains=word) for word in _words(" ".join(search.split()))))
    lacking = Stretch.objects.exclude(holds_all).values_list("number", flat=True) if holds_all else ()
    gaps: list[list[int]] = []
    for first, last in map(span, lacking):
        if gaps and gaps[-1][1] + 1 == first:
            gaps[-1][1] = last
        else:
            gaps.append([first, last])
    widest = sorted(sorted(gaps, key=lambda gap: gap[0] - gap[1])[:_MOST_GAPS])
    kept = pairwise([[0, 0], *widest, [2**62, 0]])
    return Q(*(Q(number__range=(before[1] + 1, after[0] - 1)) for before, after in kept), _connector=Q.OR)


def _words(text: str) -> set[str]:
    """Letters that either database takes for the same become the same."""
    return set(_WORD.findall(text.upper().casefold()))
