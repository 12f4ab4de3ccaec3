"""Numbers as people write them: 1,200.50, 3万, 两百, twelve."""

import re
from collections.abc import Iterator
from decimal import Decimal

from remit.capabilities.arguments.reading import Found

_DIGITS = {char: value for value, char in enumerate("零一二三四五六七八九")} | {"两": 2, "〇": 0}
_UNITS = {"十": 10, "百": 100, "千": 1000, "万": 10_000, "亿": 100_000_000, "k": 1000}
_ENGLISH = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"]
CHINESE = "[零〇一二两三四五六七八九十百千万]+"
_MEASURES = "个|件|天|元|块|台|人|位|张|条|箱|份|次|小时|分钟|号|折|套|瓶|包"
_ARABIC = re.compile(
    r"(?<![A-Za-z0-9_.:/-])(-?(?:\d{1,3}(?:,\d{3})+|\d{1,18})(?:\.\d+)?)(?:\s?([百千万亿])|(k))?(?![A-Za-z0-9_:/]|[.-]\d)"
)
_SPELLED = re.compile(rf"(?<![\d第周期])({CHINESE})(?={_MEASURES})|(?<=[于到成为过足满])({CHINESE})(?![下些起共般直])")
_WORDS = re.compile(rf"\b({'|'.join(_ENGLISH)})\b", re.IGNORECASE)


def numbers(text: str) -> list[Found]:
    """Figures if there are any. "一个" and "one" are too often mere articles to compete with them."""
    spelled = list(_spelled(text))
    return (
        sorted([*_figures(text), *(found for found in spelled if found.value != 1)], key=lambda f: f.start) or spelled
    )


def chinese(text: str) -> int:
    if text.isdecimal():
        return int(text)
    total = section = digit = 0
    for char in text:
        if char in _DIGITS:
            digit = digit * 10 + _DIGITS[char]
        elif char == "万":
            total, section, digit = (section + digit or 1) * 10_000, 0, 0
        else:
            section, digit = section + (digit or 1) * _UNITS[char], 0
    if len(text) > 2 and text[-2] in "百千万":  # 三百五 is 350
        digit *= _UNITS[text[-2]] // 10
    return total + section + digit


def _figures(text: str) -> Iterator[Found]:
    for match in _ARABIC.finditer(text):
        value = Decimal(match[1].replace(",", "")) * _UNITS.get(match[2] or match[3], 1)
        yield Found(int(value) if value == int(value) else float(value), *match.span())


def _spelled(text: str) -> Iterator[Found]:
    yield from (Found(chinese(match[0]), *match.span()) for match in _SPELLED.finditer(text))
    yield from (Found(_ENGLISH.index(match[0].lower()), *match.span()) for match in _WORDS.finditer(text))
