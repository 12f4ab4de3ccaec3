"""Takes in the files of a batch, keeping each original."""

import uuid
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from django.core.files import File
from django.core.files.storage import default_storage
from django.http import FileResponse, Http404
from django.utils.translation import gettext as _

from apps.knowledge.models import Upload
from remit.errors import Refused
from remit.knowledge.reading import limits
from remit.text import storable


class Source(NamedTuple):
    name: str
    content: "Path | File[Any]"
    encoding: str = ""  # empty: detect it


def sources_at(paths: Iterable[Path | str]) -> list[Source]:
    """A file is named by its own name, and one inside a folder by its path from that folder."""
    return [source for path in paths for source in _sources(Path(path))]


def unreadable_in(paths: Iterable[Path | str]) -> list[str]:
    """The files inside these folders that are passed over for their kind."""
    return [name for path in paths for name, _file in _inside(Path(path)) if not limits.kind_of(name)]


def keep(source: Source) -> Upload:
    """An unsaved upload. It has failed already if the file is of the wrong kind or size."""
    name = storable(source.name)
    upload = Upload(name=name[: limits.MAX_NAME], encoding=source.encoding)
    try:
        content = source.content
        with File(content.open("rb")) if isinstance(content, Path) else content as file:
            limits.check_file(name, file.size)
            upload.file = default_storage.save(f"knowledge/{uuid.uuid4().hex}", file)
    except (Refused, OSError) as problem:
        upload.status, upload.error = Upload.Status.FAILED, storable(str(problem))
    return upload


def download(upload: Upload) -> FileResponse:
    """Always an attachment, so that an uploaded page never runs as part of Remit."""
    if not upload.file or not default_storage.exists(upload.file.name):
        raise Http404
    kind = "application/octet-stream"
    return FileResponse(upload.file.open("rb"), as_attachment=True, filename=Path(upload.name).name, content_type=kind)


def _sources(path: Path) -> list[Source]:
    if path.is_file():
        return [Source(path.name, path)]
    if not path.is_dir():
        raise Refused(_("There is no file or folder at {path}.").format(path=path))
    if not (found := [Source(name, file) for name, file in _inside(path) if limits.kind_of(name)]):
        problem = _("{path} holds no file of these kinds: {kinds}.")
        raise Refused(problem.format(path=path, kinds=", ".join(limits.KINDS)))
    return found


def _inside(folder: Path) -> Iterator[tuple[str, Path]]:
    """Leaves out hidden files, and the lock files that Office puts beside an open document."""
    for file in sorted(folder.rglob("*")):
        relative = file.relative_to(folder)
        if file.is_file() and not any(part.startswith((".", "~$")) for part in relative.parts):
            yield relative.as_posix(), file
