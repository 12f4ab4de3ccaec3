"""Spares a search most of the log. Each thousand entries are summed up once, by their distinct words and their times.

A summary only rules its stretch out, and the entries of the others are then read. So a search finds just what a scan
would: any part of a word, in any script, on either database.
"""

import re
from collections.abc import Sequence
from datetime import datetime
from itertools import pairwise
from operator import attrgetter

from django.db.models import Q

from apps.audit.models import SEARCHED, Entry, Stretch

Span = tuple[int, int]  # the numbers of a first and a last entry

LENGTH = 1000
_MOST_GAPS = 40  # of the newest, and of the widest. Each costs a query
_WORD = re.compile(r"[a-z0-9_\x80-\U0010ffff]+")


def catch_up(most: int) -> bool:
    """Sums up this many finished stretches at most, and says whether that was all."""
    waiting = sorted(set(range(_end() // LENGTH)).difference(Stretch.objects.values_list("pk", flat=True)))
    for number in waiting[:most]:
        if rows := list(Entry.objects.filter(number__range=span(number)).values_list("at", *SEARCHED, named=True)):
            Stretch.objects.bulk_create([summary(number, rows)], ignore_conflicts=True)
    return len(waiting) <= most


def summary(number: int, entries: Sequence[object]) -> Stretch:
    texts = {text for name in SEARCHED for text in map(attrgetter(name), entries)}
    times = list(filter(None, map(attrgetter("at"), entries)))
    return Stretch(number, min(times), max(times), " ".join(sorted(_words(" ".join(texts)))))


def span(stretch: int) -> Span:
    return stretch * LENGTH + 1, (stretch + 1) * LENGTH


def worth_reading(search: str, since: datetime | None, until: datetime | None) -> list[Span]:
    """Oldest first: all but the stretches that lack a word of the search, or lie outside these times."""
    needs = [("words__contains", word) for word in _words(" ".join(search.split()))]
    times = [(lookup, at) for lookup, at in (("latest__gte", since), ("earliest__lte", until)) if at]
    end = _end()
    finished = Stretch.objects.filter(number__lt=end // LENGTH)  # `verify` vouches for no other
    ruled_out = finished.exclude(Q(*times, *needs)).values_list("number", flat=True) if needs or times else ()
    gaps: list[Span] = []
    for first, last in map(span, ruled_out):
        gaps.append((gaps.pop()[0] if gaps and gaps[-1][1] + 1 == first else first, last))
    skipped = {*gaps[-_MOST_GAPS:], *sorted(gaps, key=lambda gap: gap[0] - gap[1])[:_MOST_GAPS]}
    spans = [(before[1], after[0] - 1) for before, after in pairwise([(0, -1), *sorted(skipped), (end + 1, 0)])]
    # The newest are tried alone first: when PostgreSQL expects few matches, it reads a whole span and then sorts.
    cuts = [end - LENGTH * 10**power for power in (3, 2, 1) if needs]
    edges = ([low, *(cut for cut in cuts if low < cut < high), high] for low, high in spans if low < high)
    return [(low + 1, high) for each in edges for low, high in pairwise(each)]


def _end() -> int:
    return Entry.objects.values_list("pk", flat=True).first() or 0


def _words(text: str) -> set[str]:
    """Letters that either database takes for the same become the same."""
    return set(_WORD.findall(text.upper().casefold()))
