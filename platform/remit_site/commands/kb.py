"""`remit kb`: add, search and remove documents."""

import time
from collections.abc import Callable
from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from remit.errors import Refused
from remit_site.boot import boot
from remit_site.commands.output import json_option, print_json, report

if TYPE_CHECKING:
    from apps.knowledge.models import Batch, Upload

_DAY = click.DateTime(["%Y-%m-%d"])
_REPORT_EVERY = 5  # seconds


@click.group()
def command() -> None:
    """Add, search and remove documents."""


@command.command()
@click.argument("collection")
@click.argument("paths", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("-m", "--reason", default="Added from the command line", help="Why, for the audit log.")
@click.option("--encoding", default="", help="Of text files, such as gb18030. Default: detect it.")
@click.option("--sub-domain", default="")
@click.option("--doc-type", default="")
@click.option("--updated", metavar="YYYY-MM-DD", help="Default: today.")
@json_option
def add(collection: str, paths: list[Path], reason: str, encoding: str, as_json: bool, **metadata: Any) -> None:
    """Index files or folders, and wait. Exits with 1 if any file failed; the others are still added."""
    actor = boot()
    from apps.knowledge import actions, files, rights
    from apps.knowledge.api.serializers import BatchSerializer

    sources = [source._replace(encoding=encoding) for source in files.sources_at(paths)]
    batch = actions.add_files(
        collection, sources, actor=actor, reason=reason, wait=True, metadata=metadata, progress=_progress()
    )
    if skipped := files.unreadable_in(paths):
        click.echo(f"Passed over {len(skipped)} files of other kinds, such as {skipped[0]}.", err=True)
    if not any(collection in config.collections for config in rights.configs()):
        click.echo(f"Warning: the configuration has no collection {collection}, so no system searches it.", err=True)
    if as_json:
        print_json({**BatchSerializer(batch).data, "skipped": skipped})
    _conclude(batch, quietly=as_json)


@command.command("list")
@click.argument("collection", required=False)
@json_option
def list_documents(collection: str | None, as_json: bool) -> None:
    """List a collection's documents, or all collections."""
    boot()
    from apps.knowledge.indexes import latest_versions
    from apps.knowledge.models import Document

    rows: list[Any] = list(latest_versions().values("collection", "passages"))
    if collection:
        documents = Document.objects.live().filter(collection=collection).order_by("name")
        rows = list(documents.values("name", "passages", "sub_domain", "doc_type", "updated"))
    lines = "\n".join("\t".join(map(str, row.values())) for row in rows)
    report(as_json, {"documents" if collection else "collections": rows}, lines or "There are no documents.")


@command.command()
@click.argument("collection")
@click.argument("query")
@click.option("-k", default=5, help="How many passages.")
@click.option("--sub-domain", default="")
@click.option("--doc-type", default="")
@click.option("--updated-after", type=_DAY)
@click.option("--updated-before", type=_DAY)
@json_option
def search(collection: str, query: str, k: int, as_json: bool, **given: Any) -> None:
    """Search one collection."""
    boot()
    from apps.knowledge.search import retriever
    from remit.knowledge.engines.index import Filters

    _require_known(collection)
    chosen: dict[str, Any] = {name: v.date() if isinstance(v, datetime) else v for name, v in given.items()}
    passages = retriever().search([collection], query, k, Filters(**chosen))
    shown = (f"{passage.score:.2f}  {passage.document}  {passage.place}\n{passage.text}" for passage in passages)
    report(as_json, {"passages": [*map(asdict, passages)]}, "\n\n".join(shown) or "Nothing relevant was found.")


@command.command()
@click.argument("collection")
@click.argument("names", nargs=-1, required=True)
@click.option("-m", "--reason", default="Removed from the command line", help="Why, for the audit log.")
@json_option
def remove(collection: str, names: list[str], reason: str, as_json: bool) -> None:
    """Remove documents by name. The name of a .jsonl file stands for all of its lines."""
    actor = boot()
    from apps.knowledge.actions import remove_documents

    version = remove_documents(collection, names, actor=actor, reason=reason)
    done = f"{version}. {version.summary}" if version else "Their indexing was stopped."
    report(as_json, {"version": version and version.number, "removed": names}, done)


@command.command()
@click.argument("collection", required=False)
@json_option
def rebuild(collection: str | None, as_json: bool) -> None:
    """Make the index of one collection, or of all, again."""
    boot()
    from apps.knowledge import indexes, model_service

    if collection:
        _require_known(collection)
    rebuilt = {}
    for version in indexes.latest_versions():
        if collection in (None, version.collection):
            rebuilt[version.collection] = indexes.level_index(version, model_service.models(), afresh=True).size()
            click.echo(f"{version.collection}: {rebuilt[version.collection]} passages", err=as_json)
    if as_json:
        print_json({"passages": rebuilt})


def _require_known(collection: str) -> None:
    from apps.knowledge.indexes import version_of

    if not version_of(collection):
        raise Refused(f"No document has been added to {collection}. `remit kb list` shows the collections.")


def _progress() -> Callable[["Upload"], None]:
    last = time.monotonic()

    def show(upload: "Upload") -> None:
        nonlocal last
        if upload.passages and time.monotonic() - last > _REPORT_EVERY:
            last = time.monotonic()
            click.echo(f"{upload.name}: {upload.passages_done:,} of {upload.passages:,} passages", err=True)

    return show


def _conclude(batch: "Batch", quietly: bool) -> None:
    uploads = list(batch.uploads.all())
    for upload in uploads:
        if upload.error:
            click.echo(f"Error: {upload.name}: {upload.error}", err=True)
        elif not quietly:
            read_as = f", read as {upload.encoding}" if upload.encoding else ""
            click.echo(f"{upload.name}: {upload.status}, passages: {upload.passages:,}{read_as}")
    if not quietly:
        click.echo(f"{batch.version}. {batch.version.summary}" if batch.version else "Nothing changed.")
    if any(upload.error for upload in uploads):
        click.get_current_context().exit(1)
