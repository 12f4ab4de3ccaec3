"""Writes commits and tags through `git fast-import`. Nothing in them depends on when or where that happens."""

import re
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from tempfile import TemporaryFile

from apps.changes.git.program import git

_NOT_IN_A_NAME = re.compile(r"[<>\x00-\x1f\x7f]")


def write(records: Iterable[bytes]) -> None:
    with TemporaryFile() as file:
        file.writelines(records)
        if file.tell():
            file.write(b"done\n")
            file.seek(0)
            git("fast-import", "--quiet", "--done", given=file)


def resume(ref: str) -> bytes:
    return f"reset {ref}\nfrom {git('rev-parse', ref).strip()}\n\n".encode()


def commit(ref: str, author: str, at: datetime, message: str, files: Mapping[str, str | None]) -> Iterator[bytes]:
    """None deletes a file."""
    yield f"commit {ref}\nauthor {_signature(author, at)}\ncommitter {_signature('Remit', at)}\n".encode()
    yield _data(message)
    for path, text in files.items():
        yield f"D {path}\n".encode() if text is None else f"M 100644 inline {path}\n".encode() + _data(text)


def tag(name: str, target: str, author: str, at: datetime, message: str) -> bytes:
    return f"tag {name}\nfrom {target}\ntagger {_signature(author, at)}\n".encode() + _data(message)


def _signature(name: str, at: datetime) -> str:
    return f"{_NOT_IN_A_NAME.sub('_', name)} <remit@remit.invalid> {int(at.timestamp())} +0000"


def _data(text: str) -> bytes:
    """Its length goes first, so that nothing in the text is read as a command."""
    content = text.encode()
    return b"data %d\n%s\n" % (len(content), content)
