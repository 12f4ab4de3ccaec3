"""The branch `audit`, with a commit for each recorded head of the audit log."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from apps.audit.actor import REMIT
from apps.audit.models import Head
from apps.audit.verifying import Witness, contradiction
from apps.changes.git import program, stream
from apps.changes.models import Checkpoint
from remit.errors import Conflict

AUDIT = "refs/heads/audit"


def commit_heads() -> int:
    """Returns the last entry's number. A log that contradicts the branch is never recorded over it."""
    known = local_witness()
    if known and (fault := contradiction(known)):
        raise Conflict(fault.message)
    done = known.number if known else 0
    checkpoints = _checkpoints_after(done)
    stream.write(_commits(checkpoints, resume=known is not None))
    return checkpoints[-1].number if checkpoints else done


def local_witness() -> Witness | None:
    return _witness(AUDIT, _("the Git mirror"))


def remote_witness() -> Witness | None:
    program.create()
    return _witness(program.fetch("audit"), _("the Git remote"))


def _checkpoints_after(number: int) -> list[Checkpoint]:
    if head := Head.objects.first():
        Checkpoint.objects.get_or_create(number=head.number, defaults={"seal": head.seal})
    return list(Checkpoint.objects.filter(number__gt=number))


def _witness(ref: str, source: str) -> Witness | None:
    if not program.has(ref):
        return None
    return Witness.parse(program.git("cat-file", "blob", f"{ref}:head.txt").strip(), source)


def _commits(checkpoints: list[Checkpoint], resume: bool) -> Iterator[bytes]:
    if checkpoints and resume:
        yield stream.resume(AUDIT)
    for each in checkpoints:
        message = f"Record audit entry {each.number}\n\nSeal: {each.seal}\n"
        yield from stream.commit(AUDIT, REMIT.name, each.created_at, message, {"head.txt": f"{each}\n"})
