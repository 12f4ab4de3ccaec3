"""Keeps the configuration pointed at the ports that the sample systems really got."""

from collections.abc import Mapping

from django.db import transaction

from apps.audit.actor import Actor
from apps.registry import actions, serving
from remit_demo.configuration import ports_of, repoint, sample_config

REASON = "The sample systems have moved to other ports"
KEPT = "Keep the draft's unreleased edits after the move"


def wanted_ports() -> dict[str, int]:
    live = serving.live_revision()
    return ports_of(serving.policy_of(live).config if live else sample_config())


@transaction.atomic
def follow(origins: Mapping[str, str], *, actor: Actor) -> None:
    """Releases the move alone: edits that were only in the draft stay there, unreleased."""
    live, draft = (serving.policy_of(each).config for each in (serving.live_revision(), serving.draft_revision()))
    moved = repoint(live, origins)
    if moved == live:
        return
    revision = actions.replace_draft(moved, actor=actor, reason=REASON, discard_draft=True)
    actions.release(revision, actor=actor, reason=REASON)
    actions.put_config(repoint(draft, origins), if_match=lambda content_hash: True, actor=actor, reason=KEPT)
