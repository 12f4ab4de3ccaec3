"""The words of descriptions and requests. It imports nothing heavy, because the lints run on every save."""

import re
import unicodedata

from remit.text import CJK

_CJK = re.compile(f"[{CJK}]")
_TOKEN = re.compile(rf"[{CJK}]|[^\W_{CJK}]+")
_SYSTEM_PREFIX = re.compile(
    r"\s*(?:[\[【][^\]】]{1,40}[\]】]|only (?:in|for|on) .{1,60}?[.:,;](?=\s)|"
    r"[仅只](?:用于|限|在|适用于|能在).{1,40}?[。：:，；])\s*",
    re.IGNORECASE,
)


def is_cjk(text: str) -> bool:
    return bool(_CJK.search(text))


def stem(word: str) -> str:
    return re.sub(r"(?<=[a-z]{3})(?:ies|ing|ed|es|[esy])$", "", word.lower())


def words(text: str) -> list[str]:
    """Words, and single Chinese characters."""
    return _TOKEN.findall(unicodedata.normalize("NFKC", text).lower())


def purpose(description: str) -> str:
    """A description without its "Only in the CRM.", which all of a system's controllers share."""
    prefix = _SYSTEM_PREFIX.match(description)
    return description[prefix.end() :] if prefix else description
