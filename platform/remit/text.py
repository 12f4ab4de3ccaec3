"""Facts about characters, which the engine and the apps must agree on."""

CJK = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af\U00020000-\U0003134f"  # for a regex's character class


def storable(text: str) -> str:
    """Without what a database refuses, even in a query: NUL, and half of a surrogate pair."""
    return text.replace("\0", "").encode(errors="replace").decode()
