"""Turns bytes into text."""

from charset_normalizer import from_bytes

from remit.errors import Refused
from remit.language import gettext as _

# What Excel and Notepad save. Left to choose among all that it knows, the detector misreads short files.
DETECTED = ["utf_8", "utf_16", "utf_32", "gb18030", "cp932", "big5", "cp1252"]


def decode(data: bytes, encoding: str = "") -> tuple[str, str]:
    """The text, and the encoding that was given or detected."""
    if not encoding:
        match = from_bytes(
            data.replace(b"\0", b"") if data.count(0) * 10 < len(data) and data[:1] < b"\xfe" else data,
            cp_isolation=DETECTED,
            threshold=0.6,
        ).best()
        if match is None:
            raise Refused(_("The text's encoding cannot be told. Choose it, or save the file as UTF-8."))
        encoding = match.encoding
    try:
        return data.decode(encoding).removeprefix("\ufeff"), encoding.replace("_", "-")
    except (UnicodeError, LookupError) as error:
        raise Refused(_("The file is not {encoding} text: {error}").format(encoding=encoding, error=error)) from None
