"""Brings the mirror up to the database, and the remote up to the mirror. No edit waits for either."""

from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta

from django.conf import settings
from django.utils import timezone
from django.utils.translation import gettext as _
from filelock import FileLock, Timeout

from apps.changes.git import heads, history, program
from apps.changes.models import Mirror
from apps.registry.models import Revision
from remit.errors import Refused
from remit.policy.schema import digest

_LATE = timedelta(minutes=5)
_OURS = (history.MAIN, heads.AUDIT, "refs/tags/release")


def sync(wait: bool = False) -> Mirror:
    """Unless it waits, it leaves the work to whoever is already at it."""
    with suppress(Timeout), FileLock(f"{program.folder()}.lock", blocking=wait):
        state = Mirror.state()
        errors = [error for step in (_commit_history, _commit_heads, _push) if (error := _attempt(step, state))]
        state.error = "\n".join(dict.fromkeys(errors))
        state.failing_since = (state.failing_since or timezone.now()) if errors else None
        state.save()
    return Mirror.state()


def trouble() -> str:
    """Why Git is not up to date, if it is not."""
    state = Mirror.state()
    late = Revision.objects.filter(number__gt=state.revision, created_at__lt=timezone.now() - _LATE)
    return state.error or (_("No background worker has committed the latest revisions.") if late.exists() else "")


def _attempt(step: Callable[[Mirror], None], state: Mirror) -> str:
    try:
        program.create()
        step(state)
    except Refused as refusal:
        return str(refusal)
    return ""


def _commit_history(state: Mirror) -> None:
    state.revision = history.commit_revisions()
    history.tag_releases(state.revision)
    program.git("gc", "--auto", "--quiet")


def _commit_heads(state: Mirror) -> None:
    state.entry = heads.commit_heads()


def _push(state: Mirror) -> None:
    """Never by force: a remote that holds more than the database is evidence."""
    refs = program.git("for-each-ref", *_OURS)
    sending = digest([program.without_credentials(settings.REMIT_GIT_REMOTE), refs])
    if settings.REMIT_GIT_REMOTE and refs and sending != state.pushed:
        program.git("push", "--quiet", "origin", "refs/heads/*:refs/heads/*", "refs/tags/*:refs/tags/*")
        state.pushed, state.pushed_at = sending, timezone.now()
