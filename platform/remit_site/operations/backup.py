"""A backup is one zip file of the tables and the stored files. Indexes and the Git mirror are rebuilt from those."""

import json
import os
import shutil
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path, PurePosixPath
from typing import Any

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import connection
from django.utils import timezone

from apps.accounts import encryption
from apps.audit import triggers
from apps.audit.actor import Actor
from apps.audit.log import record
from apps.audit.models import Entry
from apps.runs.ending import end_early
from apps.runs.models import BUSY, Session, Status
from remit.errors import Refused
from remit.language import Reason
from remit_site.boot import upgrade
from remit_site.operations import tables

FORMAT = 1
_MANIFEST = "backup.json"
# Even a queued session may have run after the backup was made, so none is left for a worker to take.
_RESTORED = Reason("Remit was restored from a backup. This request may have gone on after it, and is not run again.")


def keys_file_of(backup: Path) -> Path:
    """The keys are kept apart, so that the backup alone gives away no secret."""
    return backup.with_name(backup.name + ".keys")


def back_up(path: Path, *, actor: Actor) -> dict[str, Any]:
    if path.exists():
        raise Refused(f"{path} already exists. Choose another name.")
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        draft.touch(0o600)
        record("backup.made", actor=actor, subject=f"backup:{path.name}")
        with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            manifest = _write(archive)
        if not settings.REMIT_ENCRYPTION_KEYS:
            shutil.copy(settings.REMIT_ENCRYPTION_KEY_FILE, keys_file_of(path))
        draft.replace(path)
    except OSError as error:
        raise Refused(f"Cannot write {path}: {error.strerror}.") from None
    finally:
        draft.unlink(missing_ok=True)
    return manifest


def restore(path: Path, *, actor: Actor, keys: Path | None = None) -> dict[str, Any]:
    if Entry._meta.db_table in connection.introspection.table_names() and Entry.objects.exists():
        raise Refused("This install already holds data. Restore into an empty data folder or database.")
    try:
        with zipfile.ZipFile(path) as archive:
            manifest = _read_manifest(archive)
            _take_keys(keys or keys_file_of(path), manifest["key_check"])
            migrations = [(app, name) for app, name in manifest["migrations"]]
            tables.migrate_to(migrations)
            _restore_files(archive)
            tables.load(tables.tables_at(migrations), lambda name: archive.open(f"tables/{name}.jsonl"))
    except (zipfile.BadZipFile, KeyError) as error:
        raise Refused(f"{path} is not a whole Remit backup: {error}") from None
    upgrade()
    triggers.install(connection)  # `migrate_to` may have rebuilt the log's table without them
    for pk in list(Session.objects.filter(status__in=BUSY).values_list("pk", flat=True)):
        end_early(Session.objects.filter(pk=pk), Status.INTERRUPTED, _RESTORED)
    record("backup.restored", actor=actor, subject=f"backup:{path.name}", made_at=manifest["made_at"])
    return manifest


def _write(archive: zipfile.ZipFile) -> dict[str, Any]:
    migrations = tables.applied_migrations()
    # Files are copied before the tables and again after, so one added or deleted meanwhile is there for its row.
    copied = _copy_files(archive, set())
    with tables.snapshot():
        for name, table in tables.tables_at(migrations).items():
            with archive.open(f"tables/{name}.jsonl", "w", force_zip64=True) as member:
                member.writelines(tables.rows_of(table))
    _copy_files(archive, copied)
    manifest = {
        "format": FORMAT,
        "remit": version("remit"),
        "made_at": timezone.now().isoformat(),
        "migrations": migrations,
        "key_check": encryption.encrypt("remit"),
    }
    archive.writestr(_MANIFEST, json.dumps(manifest))
    return manifest


def _copy_files(archive: zipfile.ZipFile, skip: set[str]) -> set[str]:
    names = set(_stored_files(""))
    for name in sorted(names - skip):
        with (
            suppress(FileNotFoundError),
            default_storage.open(name) as file,
            archive.open(f"files/{name}", "w", force_zip64=True) as member,
        ):
            shutil.copyfileobj(file, member)
    return names


def _stored_files(folder: str) -> Iterator[str]:
    with suppress(FileNotFoundError):
        folders, files = default_storage.listdir(folder)
        yield from (str(PurePosixPath(folder, name)) for name in files)
        for name in folders:
            yield from _stored_files(str(PurePosixPath(folder, name)))


def _read_manifest(archive: zipfile.ZipFile) -> dict[str, Any]:
    manifest: dict[str, Any] = json.loads(archive.read(_MANIFEST))
    if manifest["format"] > FORMAT:
        raise Refused(f"Remit {manifest['remit']} made this backup. Upgrade Remit to restore it.")
    return manifest


def _take_keys(file: Path, check: str) -> None:
    if file.exists() and not settings.REMIT_ENCRYPTION_KEYS:
        with settings.REMIT_ENCRYPTION_KEY_FILE.open("a") as keys:
            keys.write(f"\n{file.read_text()}")
    try:
        encryption.decrypt(check)
    except Refused:
        remedy = f"Put them in {file}, name their file with --keys, or add them to REMIT_ENCRYPTION_KEYS."
        raise Refused(f"The backup's secrets need its encryption keys. {remedy}") from None


def _restore_files(archive: zipfile.ZipFile) -> None:
    for member in archive.namelist():
        if (name := member.removeprefix("files/")) != member:
            default_storage.delete(name)
            with archive.open(member) as content:
                default_storage.save(name, File(content, name))
