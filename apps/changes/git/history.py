"""The branch `main`, with a commit for each revision, and a tag for each release."""

from collections.abc import Iterator
from contextlib import suppress

from django.conf import settings
from django.utils.translation import gettext as _

from apps.changes.git import program, stream
from apps.changes.git.tree import Tree
from apps.changes.models import Clearance
from apps.registry.models import Release, Revision
from remit.errors import Conflict, Unavailable

MAIN = "refs/heads/main"
_BATCH = 100


def commit_revisions() -> int:
    """Returns the number of the last one."""
    if settings.REMIT_GIT_REMOTE and not program.has(MAIN):
        _adopt_remote()
    done, tree = _position(MAIN), Tree()
    if done is None:
        message = _("{folder} holds another history than the database. Move it away, and it is written again.")
        raise Conflict(message.format(folder=program.folder()))
    while batch := list(Revision.objects.filter(number__gt=done).select_related("parent").order_by("number")[:_BATCH]):
        stream.write(_commits(batch, tree))
        done = batch[-1].number
    return done


def tag_releases(up_to: int) -> None:
    tagged = set(program.git("for-each-ref", "--format=%(refname:lstrip=3)", "refs/tags/release").split())
    wanted = Release.objects.filter(revision__lte=up_to)
    if untagged := [pk for pk in wanted.values_list("pk", flat=True) if str(pk) not in tagged]:
        commits = program.git("rev-list", "--reverse", MAIN).split()
        releases = wanted.filter(pk__range=(min(untagged), max(untagged))).select_related("clearance")
        stream.write(_tag(each, commits[each.revision_id - 1]) for each in releases if str(each.pk) not in tagged)


def _adopt_remote() -> None:
    """A new worker goes on from the remote's commits: it is quicker, and an upgrade may have respelt the YAML."""
    with suppress(Unavailable):  # the push will report it
        if _position(theirs := program.fetch("main")):
            program.git("update-ref", MAIN, theirs)


def _position(ref: str) -> int | None:
    """The revision at a branch's tip. None if the database has no such revision."""
    if not program.has(ref):
        return 0
    revision = Revision.objects.filter(number=int(program.git("rev-list", "--count", ref))).first()
    return revision.number if revision and program.message_of(ref) == _message(revision) else None


def _commits(revisions: list[Revision], tree: Tree) -> Iterator[bytes]:
    if revisions[0].parent:
        yield stream.resume(MAIN)
    for each in revisions:
        yield from stream.commit(MAIN, each.actor, each.created_at, _message(each), tree.changed_by(each))


def _message(revision: Revision) -> str:
    return f"{revision.reason}\n\nRevision: {revision.number}\nContent-Hash: {revision.content_hash}\n"


def _tag(release: Release, commit: str) -> bytes:
    clearance = getattr(release, "clearance", Clearance(kind="unreviewed"))
    facts = {
        "Revision": release.revision_id,
        "Share": f"{release.share}%",
        "Grounds": clearance.kind,
        "Approved-By": clearance.approver,
    }
    message = f"{release.reason}\n\n" + "".join(f"{name}: {value}\n" for name, value in facts.items() if value)
    return stream.tag(f"release/{release.pk}", commit, release.actor, release.created_at, message)
