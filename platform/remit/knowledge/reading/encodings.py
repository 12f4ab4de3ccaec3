"""Turns bytes into text."""

from contextlib import suppress

from charset_normalizer import from_bytes

from remit.errors import Refused
from remit.language import gettext as _

# Other text is almost never valid in these two, and the detector takes a short GBK file for Big5.
_SELF_EVIDENT = {"utf-8": "utf-8", "gb2312": "gb18030"}
_DETECTED = ["utf_16", "utf_32", "gb18030", "cp932", "big5", "cp1252"]  # what Excel and Notepad save


def decode(data: bytes, encoding: str = "") -> tuple[str, str]:
    """The text, and the encoding that was given or detected."""
    encoding = encoding or _detect(data)
    try:
        return data.decode(encoding).removeprefix("\ufeff"), encoding
    except (ValueError, LookupError) as error:
        raise Refused(_("The file is not {encoding} text: {error}").format(encoding=encoding, error=error)) from None


def _detect(data: bytes) -> str:
    for strict, encoding in _SELF_EVIDENT.items():
        with suppress(UnicodeDecodeError):
            data.decode(strict)
            return encoding
    if match := from_bytes(data, cp_isolation=_DETECTED, threshold=0.6).best():
        return match.encoding.replace("_", "-")
    raise Refused(_("The text's encoding cannot be told. Choose it, or save the file as UTF-8."))
