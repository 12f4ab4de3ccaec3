"""Writes an export into a folder that may hold an earlier export, and other people's files."""

import hashlib
from collections.abc import Mapping
from pathlib import Path

from remit.errors import Refused
from remit.language import gettext as _

RECEIPT = ".remit-export"  # what the last export wrote, in the format of sha256sum


def write(files: Mapping[str, str], folder: Path) -> list[str]:
    """Removes the earlier export's files that are now stale, and returns the other YAML files, which it leaves."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        others = _remove_stale(files, folder)
        for name, text in files.items():
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_bytes(text.encode())
        lines = [_line(name, text.encode()) + "\n" for name, text in sorted(files.items())]
        (folder / RECEIPT).write_bytes("".join(lines).encode())
    except OSError as error:
        raise Refused(_("Cannot write {path}: {cause}.").format(path=error.filename, cause=error.strerror)) from None
    return others


def _remove_stale(files: Mapping[str, str], folder: Path) -> list[str]:
    """A file that was edited since its export is no longer only ours, so it stays."""
    receipt = folder / RECEIPT
    written = set(receipt.read_text("utf-8", "replace").splitlines()) if receipt.exists() else set()
    others = []
    for file in sorted(folder.rglob("*.y*ml")):
        name = file.relative_to(folder).as_posix()
        if name in files or not file.is_file() or "/." in f"/{name}":
            continue
        if _line(name, file.read_bytes()) in written:
            file.unlink()
        else:
            others.append(name)
    return others


def _line(name: str, content: bytes) -> str:
    digest = hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()  # Git may have changed the line ends
    return f"{digest}  {name}"
