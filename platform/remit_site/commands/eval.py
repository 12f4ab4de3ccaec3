"""`remit eval`: scores a revision, and imports cases."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from remit.errors import Refused, Unavailable
from remit.language import gettext as _
from remit_site.boot import boot
from remit_site.commands.output import json_option, report

if TYPE_CHECKING:
    from apps.evals.models import Run
    from apps.registry.models import Revision

_MOST_LISTED = 30


@click.group()
def command() -> None:
    """Score the live revision."""


@command.command("run")
@click.argument("suite", default="")
@click.option("--full", is_flag=True, help="Use real sessions and the configured model.")
@click.option("--repeats", default=1, help="How often a full run tries each case.")
@click.option("--flat", is_flag=True, help="Also score the flat baseline.")
@click.option("--revision", metavar="N", help='Score this revision, or "draft", in place of the live one.')
@click.option("--against", metavar="N", help="Compare with this revision, in place of the one that was live before.")
@click.option("--fail-on", multiple=True, type=click.Choice(["target", "regression"]), help="Exit with 1 on this.")
@click.option("--junit", type=click.Path(dir_okay=False, writable=True, path_type=Path), help="Write JUnit XML here.")
@click.option("--csv", type=click.Path(dir_okay=False, writable=True, path_type=Path), help="Write the cases here.")
@json_option
def run_cases(fail_on: tuple[str, ...], junit: Path | None, csv: Path | None, as_json: bool, **wanted: Any) -> None:
    """Score every suite, or just SUITE. Exits with 1 if a case could not be run, or as --fail-on asks."""
    run = _run(**wanted)
    from apps.evals import reports

    result = reports.as_json(run)
    _write(junit, reports.as_junit(run) if junit else b"")
    _write(csv, reports.as_csv(run) if csv else b"")
    if fail_on and not result["cases"]:
        raise Refused(_("There is no case to score, so --fail-on would pass whatever the configuration does."))
    report(as_json, result, _summary(result))
    missed, regressed = "target" in fail_on and result["missed_targets"], "regression" in fail_on and run.regressed
    if run.erred or missed or regressed:
        why = _("A target is missed.") if missed else _("There is a regression.")
        click.echo(_("Some cases could not be run.") if run.erred else why, err=True)
        raise click.exceptions.Exit(1)


@command.command("import")
@click.argument("path", type=click.Path(path_type=Path))
@click.option("--suite", default="", help="The suite for cases that name none. Default: the file's name.")
@click.option("-m", "--reason", required=True, help="Why.")
@json_option
def import_cases(path: Path, suite: str, reason: str, as_json: bool) -> None:
    """Add the cases of a CSV, Excel or YAML file to the draft."""
    actor = boot()
    from django.core.files import File

    from apps.evals.authoring import import_file

    try:
        with path.open("rb") as file:
            revision, count = import_file(File(file), suite, actor=actor, reason=reason)
    except OSError as error:
        raise Refused(f"{path}: {error.strerror}") from None
    text = _("Cases read: {count}. The draft is at revision {number}.").format(count=count, number=revision.number)
    report(as_json, {"revision": revision.number, "cases": count}, text)


def _run(*, full: bool, revision: str | None, against: str | None, **wanted: Any) -> "Run":
    actor = boot()
    from apps.evals import actions, working
    from apps.evals.models import Depth, State

    depth = Depth.FULL if full else Depth.QUICK
    run = actions.request_run(actor=actor, depth=depth, revision=_find(revision), against=_find(against), **wanted)
    try:
        if working.see_through(run).state != State.DONE:
            raise Unavailable(run.error or _("The run was cancelled."))
    finally:
        run.refresh_from_db()
        if run.is_open:  # nobody is waiting for it any more
            actions.cancel(run, actor=actor)
    return run


def _find(name: str | None) -> "Revision | None":
    from apps.registry.models import Revision
    from apps.registry.serving import draft_revision

    if name is None:
        return None
    numbered = Revision.objects.filter(number=int(name)).first() if name.isdecimal() else None
    if found := draft_revision() if name == "draft" else numbered:
        return found
    raise Refused(_('There is no revision "{name}".').format(name=name))


def _write(path: Path | None, content: bytes) -> None:
    try:
        if path:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
    except OSError as error:
        raise Refused(f"{path}: {error.strerror}") from None


def _summary(result: dict[str, Any]) -> str:
    from apps.evals.wording import change_in
    from remit.scoring.metrics import HEADLINE, METRICS

    bad = [case for case in result["cases"] if not case["passed"]]
    lines = [f"{case['status']:7}{case['suite']}/{case['key']}: {' '.join(case['problems'])}" for case in bad]
    lines = [*lines[:_MOST_LISTED], *(["…"] if lines[_MOST_LISTED:] else []), *([""] if lines else [])]
    for key, metric in METRICS.items():
        if key in HEADLINE or result["metrics"][key] is not None:
            target = _("target {value}").format(value=metric.show(result["targets"].get(key)))
            notes = [target] if key in result["targets"] else []
            notes += [_("missed")] if key in result["missed_targets"] else []
            notes += [change.sentence] if (change := change_in(key, result["deltas"])) and change.moved else []
            lines.append(f"{metric.label!s:40}{metric.show(result['metrics'][key]):>9}  {', '.join(notes)}".rstrip())
    ending = _("Revision {revision}, knowledge version {knowledge}: {passed} of {total} cases passed.")
    return "\n".join([*lines, ending.format(**result | result["counts"])])
