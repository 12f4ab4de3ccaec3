"""Checks the audit log against itself and against Git."""

from collections.abc import Iterable
from typing import Any

from django.conf import settings
from django.utils.translation import gettext as _

from apps.audit.verifying import Fault, Report, Witness, verify
from apps.changes.git import heads
from apps.changes.models import Checkpoint
from apps.registry.models import Revision
from remit.errors import Refused


def check(noted: Iterable[str] = ()) -> Report:
    """`noted` are heads that somebody wrote down earlier."""
    witnesses, warnings = [Witness.parse(head, _("your notes")) for head in noted], []
    for read in (heads.local_witness, heads.remote_witness) if settings.REMIT_GIT_REMOTE else (heads.local_witness,):
        try:
            witnesses += filter(None, [read()])
        except Refused as refusal:
            warnings.append(_("The head recorded in Git could not be read: {error}").format(error=refusal))
    if kept := Checkpoint.objects.last():
        witnesses.append(Witness(_("the database"), kept.number, kept.seal))
    used, report = Revision.objects.exists(), verify(witnesses)
    if used and not (report.entries or report.faults):
        report.faults.append(Fault(1, "cut_off", _("The record of where the log ends was removed.")))
    report.warnings += warnings
    return report


def as_data(report: Report) -> dict[str, Any]:
    return {
        "ok": not report.faults,
        "entries": report.entries,
        "head": report.head,
        "faults": [fault._asdict() for fault in report.faults],
        "witnesses": [witness._asdict() for witness in report.witnesses],
        "warnings": report.warnings,
    }
