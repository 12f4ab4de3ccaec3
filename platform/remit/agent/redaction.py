"""Hides a session's secrets in whatever leaves it."""

import base64
import html
import json
import re
from functools import lru_cache
from typing import Any
from urllib.parse import quote

HIDDEN = "[secret]"
_SHORTEST_ENCODED = 6  # the Base64 of less would turn up in ordinary text


class Redactor:
    def __init__(self) -> None:
        self._secrets: set[str] = set()
        self._pattern: re.Pattern[str] | None = None

    def __bool__(self) -> bool:
        return bool(self._secrets)

    def add(self, secret: str) -> None:
        if (trimmed := secret.strip()) != secret:  # as a header carries it
            self.add(trimmed)
        if secret and secret not in self._secrets:
            self._secrets.add(secret)
            if len(secret) >= _SHORTEST_ENCODED:
                self._secrets.add(base64.b64encode(_bytes(secret)).decode().rstrip("="))
            self._pattern = None

    def text(self, text: str) -> str:
        if not self._secrets:
            return text
        if self._pattern is None:
            # Longest first, so that hiding "kiwi" cannot leave the rest of "kiwi-2048" showing.
            ordered = sorted({*self._secrets, HIDDEN}, key=len, reverse=True)
            self._pattern = re.compile("|".join("".join(map(_spellings, each)) for each in ordered))
        return self._pattern.sub(HIDDEN, text)

    def finds(self, text: str) -> bool:
        return self.text(text) != text

    def data(self, value: Any) -> Any:
        if not self._secrets:
            return value
        if isinstance(value, dict):
            return {self.data(key): self.data(item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [self.data(item) for item in value]
        if isinstance(value, int) and str(value) in self._secrets:
            return HIDDEN
        return self.text(value) if isinstance(value, str) else value


@lru_cache(maxsize=1024)
def _spellings(character: str) -> str:
    """Encoders differ on which characters they escape, so each character may be spelt in any of these ways."""
    if character.isascii() and character.isalnum():
        return character
    code, percent = ord(character), "".join(f"%{byte:02X}" for byte in _bytes(character))
    in_url = {percent, quote(percent), quote(f"&#{code};")}  # the last is what a form in another charset sends
    in_html = {html.escape(character), f"&#{code};", f"&#{code:03};", f"&#x{code:x};"}
    in_json = {json.dumps(character)[1:-1], f"\\u{code:04x}", "\\" + character}
    escaped = in_url | in_html | in_json | ({"+", "%2B"} if character == " " else set())
    ordered = sorted(escaped - {character}, key=len, reverse=True)
    return f"(?:(?i:{'|'.join(map(re.escape, ordered))})|{re.escape(character)})"


def _bytes(text: str) -> bytes:
    return text.encode(errors="replace")
