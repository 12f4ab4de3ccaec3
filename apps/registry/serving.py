"""Which revision serves whom, and its policy."""

import hashlib
from functools import lru_cache

from apps.accounts.models import User
from apps.registry import snapshots
from apps.registry.models import Release, Revision
from remit.capabilities.plugins import installed
from remit.policy.compiled import Policy


def draft_revision() -> Revision | None:
    return Revision.objects.first()


def live_revision() -> Revision | None:
    """The revision that was last released to everyone."""
    release = Release.objects.filter(share=100).select_related("revision").first()
    return release.revision if release else None


def latest_release() -> Release | None:
    """While its share is under 100, a gradual release is running."""
    return Release.objects.select_related("revision").first()


def revision_for(user: User) -> Revision | None:
    release = latest_release()
    if release is None:
        return None
    return release.revision if place_of(user.username, release.revision) < release.share else live_revision()


def place_of(username: str, revision: Revision) -> int:
    """From 0 to 99. A growing share keeps whoever it had, and another revision starts with other people."""
    return int.from_bytes(hashlib.sha256(f"{revision.number}:{username}".encode()).digest()[:8]) % 100


def policy_of(revision: Revision | None) -> Policy:
    return _policy(revision.content_hash if revision else None)


@lru_cache(maxsize=16)
def _policy(content_hash: str | None) -> Policy:
    return Policy(snapshots.at(content_hash).config, installed)
