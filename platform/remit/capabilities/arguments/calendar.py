"""Days and times of day as people write them, in Chinese and English."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import date, time, timedelta

from remit.capabilities.arguments.numbers import CHINESE, chinese
from remit.capabilities.arguments.reading import Found

_OFFSETS = {
    **{"前天": -2, "昨天": -1, "今天": 0, "今日": 0, "明天": 1, "明日": 1, "大后天": 3, "后天": 2},
    **{"yesterday": -1, "today": 0, "day after tomorrow": 2, "tomorrow": 1},
}
_WEEKDAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
_MONTHS = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
]
_MONTH = "|".join(f"{month[:3]}(?:{month[3:]})?" for month in _MONTHS)
_N = rf"(?:\d{{1,2}}|{CHINESE})"
_CLOCK = re.compile(
    rf"(?P<half>上午|早上|中午|下午|晚上)?\s*(?<![\dA-Za-z-])(?P<hour>{_N})\s*"
    rf"(?:[:点]\s*(?P<minute>\d\d|半|{CHINESE}(?=分))分?\s*(?P<m>[ap]m\b)?|点(?![击评])|(?P<only>[ap]m\b))",
    re.IGNORECASE,
)


def days(text: str, today: date) -> list[Found]:
    found: list[Found] = []
    for pattern, read in _DAYS:
        for match in re.finditer(pattern, text, re.IGNORECASE):
            if not any(match.start() < other.end and other.start < match.end() for other in found):
                with suppress(ValueError, OverflowError):  # such as 30 February
                    found.append(Found(read(match, today).isoformat(), *match.span()))
    return sorted(found, key=lambda day: day.start)


def times(text: str, request: str) -> list[Found]:
    """`text` is what is left of the request, whose "下午" also holds for the end of a range."""
    found = []
    for match in _CLOCK.finditer(text):
        half = (match["half"] or match["m"] or match["only"] or "").lower()
        hour, minute = chinese(match["hour"]), 30 if match["minute"] == "半" else chinese(match["minute"] or "0")
        afternoon = (
            half in ("下午", "晚上", "pm")
            or (half == "中午" and hour < 6)
            or (not half and _in_afternoon(request, match))
        )
        with suppress(ValueError):
            clock = time(hour + 12 if afternoon and hour < 12 else 0 if (hour, half) == (12, "am") else hour, minute)
            found.append(Found(clock.strftime("%H:%M"), *match.span()))
    return found


def _in_afternoon(request: str, match: re.Match[str]) -> bool:
    return bool(re.search(r"(?:下午|晚上|pm\b)[^上早]{0,12}$", request[: match.start()], re.IGNORECASE))


def _weekday(today: date, number: int, which: str | None) -> date:
    """With no "this", "next" or "last", the coming one."""
    weeks = {"下": 1, "next": 1, "上": -1, "last": -1, "本": 0, "这": 0, "this": 0}.get((which or "").lower())
    ahead = number - today.weekday()
    return today + timedelta(ahead % 7 if weeks is None else ahead + 7 * weeks)


def _named(month: str, day: str, year: str | None, today: date) -> date:
    return date(int(year or today.year), [name[:3] for name in _MONTHS].index(month[:3].lower()) + 1, int(day))


_DAYS: list[tuple[str, Callable[[re.Match[str], date], date]]] = [
    (
        r"(?<![\dA-Za-z-])(\d{4})\s*[-/.年]\s*(\d\d?)\s*[-/.月]\s*(\d\d?)(?!\d)(?:\s*[日号])?",
        lambda m, today: date(int(m[1]), int(m[2]), int(m[3])),
    ),
    (rf"({_N})\s*月\s*({_N})\s*[日号]", lambda m, today: date(today.year, chinese(m[1]), chinese(m[2]))),
    (rf"\b({_MONTH})\.? (\d\d?)(?:st|nd|rd|th)?\b(?:,? (\d{{4}}))?", lambda m, today: _named(m[1], m[2], m[3], today)),
    (rf"\b(\d\d?)(?:st|nd|rd|th)? ({_MONTH})\b(?:,? (\d{{4}}))?", lambda m, today: _named(m[2], m[1], m[3], today)),
    ("|".join(_OFFSETS), lambda m, today: today + timedelta(_OFFSETS[m[0].lower()])),
    (
        r"((?<![一查看找])下|[上本这])?个?(?:周|星期|礼拜)([一二三四五六日天])",
        lambda m, today: _weekday(today, min("一二三四五六日天".index(m[2]), 6), m[1]),
    ),
    (
        rf"\b(?:(next|last|this) )?({'|'.join(_WEEKDAYS)})\b",
        lambda m, today: _weekday(today, _WEEKDAYS.index(m[2].lower()), m[1]),
    ),
]
