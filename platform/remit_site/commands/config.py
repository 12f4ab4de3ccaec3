"""`remit config`: check, import and export the configuration."""

from pathlib import Path
from typing import Any

import click

from apps.registry import folders, linting
from remit.capabilities.plugins import installed
from remit.config_files import Sources, export
from remit.errors import Refused
from remit.policy.compiled import Policy
from remit.policy.problems import InvalidConfig, Problem
from remit.policy.schema import SECTIONS, Config
from remit_site.boot import boot, collect_less_often
from remit_site.commands.output import json_option, print_json, report


@click.group()
def command() -> None:
    """Check, import and export the configuration."""


@command.command()
@click.argument("path", type=click.Path(path_type=Path))
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@json_option
def check(path: Path, strict: bool, as_json: bool) -> None:
    """Validate a YAML file, or a folder of them, without a database."""
    collect_less_often()
    config, warnings = _read(path, as_json)
    counts = {section: len(getattr(config, section)) for section in SECTIONS}
    held = ", ".join(f"{section}: {count}" for section, count in counts.items() if count)
    result = {"valid": True, "errors": [], "warnings": _plain(warnings), "counts": counts}
    report(as_json, result, f"{path} is valid ({held or 'empty'}).")
    if strict and warnings:
        raise SystemExit(1)


@command.command("import")
@click.argument("path", type=click.Path(path_type=Path))
@click.option("-m", "--reason", required=True, help="Why, for the history.")
@click.option("--publish", is_flag=True, help="Release it to everyone, recorded as unreviewed.")
@click.option("--discard-draft", is_flag=True, help="Replace unreleased edits that were made in the admin.")
@json_option
def import_(path: Path, reason: str, publish: bool, discard_draft: bool, as_json: bool) -> None:
    """Make the draft equal to PATH, as one revision."""
    config, warnings = _read(path, as_json)
    actor = boot()
    from django.db import transaction

    from apps.registry import actions, serving

    with transaction.atomic():
        before = serving.draft_revision()
        revision = actions.replace_draft(config, actor=actor, reason=reason, discard_draft=discard_draft)
        latest = serving.latest_release()
        if publish and not (latest and latest.revision == revision and latest.share == 100):
            actions.release(revision, actor=actor, reason=reason)
    changed, live = revision != before, revision == serving.live_revision()
    result = {"revision": revision.number, "content_hash": revision.content_hash, "changed": changed, "live": live}
    made = f"Made revision {revision.number}." if changed else f"No change from revision {revision.number}."
    report(
        as_json, result | {"warnings": _plain(warnings)}, f"{made} {'It is live.' if live else 'It is not released.'}"
    )


@command.command("export")
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option("--draft", is_flag=True, help="Write the draft.")
@click.option("--revision", "number", type=click.IntRange(1, 2**31 - 1), help="Write this revision.")
@json_option
def export_(folder: Path, draft: bool, number: int | None, as_json: bool) -> None:
    """Write the live revision into DIR, in place of an earlier export there."""
    if draft and number:
        raise click.UsageError("Give --draft or --revision, not both.")
    boot()
    from apps.registry import serving, snapshots
    from apps.registry.models import Revision

    if number:
        revision, lack = Revision.objects.filter(number=number).first(), f"There is no revision {number}."
    elif draft:
        revision, lack = serving.draft_revision(), "There is no configuration yet."
    else:
        revision, lack = serving.live_revision(), "Nothing is released yet. Add --draft to write the draft."
    if revision is None:
        raise Refused(lack)
    files = export(snapshots.of(revision).config)
    for name in folders.write(files, folder):
        click.echo(f"Warning: {folder / name} is not part of this export, and an import would read it.", err=True)
    result = {"revision": revision.number, "content_hash": revision.content_hash, "files": sorted(files)}
    report(as_json, result, f"Wrote revision {revision.number} to {folder} ({len(files)} files).")


def _read(path: Path, as_json: bool) -> tuple[Config, list[Problem]]:
    try:
        sources = Sources.at(path)
        config = sources.config()
    except InvalidConfig as invalid:
        click.echo(f"Error: {invalid}", err=True)
        if as_json:
            print_json({"valid": False, "error": str(invalid), "errors": _plain(invalid.problems), "warnings": []})
        raise SystemExit(1) from None
    warnings = [sources.locate(warning) for warning in linting.warnings(Policy(config, installed))]
    for warning in warnings:
        click.echo(f"Warning: {warning}", err=True)
    return config, warnings


def _plain(problems: list[Problem]) -> list[dict[str, Any]]:
    return [problem._asdict() for problem in problems]
