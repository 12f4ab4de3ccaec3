"""Hides a session's secrets in whatever leaves it."""

import base64
import html
import json
import re
from typing import Any
from urllib.parse import quote

HIDDEN = "[secret]"


class Redactor:
    def __init__(self) -> None:
        self._secrets: set[str] = set()
        self._pattern: re.Pattern[str] | None = None

    def add(self, secret: str) -> None:
        if secret and secret not in self._secrets:
            self._secrets |= {secret, base64.b64encode(secret.encode()).decode().rstrip("=")}
            # Longest first, so that hiding "kiwi" cannot leave the rest of "kiwi-2048" showing.
            ordered = sorted(self._secrets, key=len, reverse=True)
            self._pattern = re.compile("|".join("".join(map(_spellings, each)) for each in ordered))

    def text(self, text: str) -> str:
        return self._pattern.sub(HIDDEN, text) if self._pattern else text

    def data(self, value: Any) -> Any:
        if self._pattern is None:
            return value
        if isinstance(value, dict):
            return {self.data(key): self.data(item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [self.data(item) for item in value]
        return self.text(value) if isinstance(value, str) else value


def _spellings(character: str) -> str:
    """Encoders differ on which characters they escape, so each character may be spelt in any of these ways."""
    if character.isascii() and character.isalnum():
        return character
    percent = "".join(f"%{byte:02X}" for byte in character.encode())
    escaped = {percent, quote(percent), html.escape(character), f"&#{ord(character)};", json.dumps(character)[1:-1]}
    escaped |= {"+", "%2B"} if character == " " else {"\\" + character}
    return f"(?:(?i:{'|'.join(map(re.escape, sorted(escaped, key=len, reverse=True)))})|{re.escape(character)})"
