"""A request that is being read for arguments. Each part of it can be taken once."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from remit.text import CJK

TAKEN = "\x1f"
_UNIT = re.compile(r"\s*[个号]?\s*")
_GAP = re.compile(r"[\s:=]*(?:是|为|改成|改为|设为|叫|is |to |of |at )?[\s:=#]*", re.IGNORECASE)


class Found(NamedTuple):
    value: Any
    start: int
    end: int


def narrow(text: str) -> str:
    """Full-width letters and digits as ASCII, with every character keeping its place."""
    return "".join(plain if len(plain := unicodedata.normalize("NFKC", char)) == 1 else char for char in text)


def whole(phrase: str) -> str:
    """A regex for a phrase that is not part of a longer Latin word or id."""
    before = "" if re.match(f"[{CJK}]", phrase) else "(?<![A-Za-z0-9_-])"
    after = "" if re.match(f"[{CJK}]", phrase[-1:]) else "(?![A-Za-z0-9_-])"
    return before + re.escape(phrase) + after


class Reading:
    def __init__(self, request: str) -> None:
        self.original = request
        self.text = narrow(request)  # with what has been taken blotted out

    def take(self, found: Found) -> Any:
        self.text = self.text[: found.start] + TAKEN * (found.end - found.start) + self.text[found.end :]
        return found.value

    def find(self, pattern: str) -> Iterator[Found]:
        """Each match, whose value is its first group that took part, or else all of it."""
        for match in re.finditer(pattern, self.text, re.IGNORECASE):
            group = next((number for number, part in enumerate(match.groups(), 1) if part is not None), 0)
            yield Found(self.original[slice(*match.span(group))] if group else match[0], *match.span())

    def introduced(self, choices: Sequence[Found], cues: Sequence[str]) -> Found | None:
        """The choice that one of these words introduces, as in "quantity 5"."""
        ends = [place.end for cue in cues for place in self.find(whole(cue))]
        follows = (at for at in choices for end in ends if end <= at.start and _GAP.fullmatch(self.text, end, at.start))
        return next(follows, None)

    def beside(self, choices: Sequence[Found], cues: Sequence[str]) -> Found | None:
        """The same, or else the one that stands before such a word, as in "5 days"."""
        starts = [place.start for cue in cues for place in self.find(whole(cue))]
        leads = (
            at for at in choices for start in starts if start >= at.end and _UNIT.fullmatch(self.text, at.end, start)
        )
        return self.introduced(choices, cues) or next(leads, None)
