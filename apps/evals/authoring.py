"""Adds cases to the draft: from a file, from a real session, or from the proposed dangerous ones."""

import re
from collections.abc import Mapping, Sequence
from pathlib import PurePath

from django.core.files import File
from django.utils.translation import gettext as _

from apps.audit.actor import Actor
from apps.evals.traces import calls_in, passages_in, routes_in
from apps.registry.actions import edit_draft
from apps.registry.manifests import Name
from apps.registry.models import Revision
from apps.registry.serving import policy_of
from apps.registry.snapshots import Data, Snapshot
from apps.runs.models import Exchange, Session
from remit.errors import Refused
from remit.policy import urls
from remit.policy.compiled import Policy
from remit.policy.schema import Case, Expectation, Suite, dump
from remit.policy.schema.cases import FollowUp
from remit.scoring.case_files import MAX_BYTES, read_cases


def add_cases(cases: Mapping[str, Sequence[Case]], *, actor: Actor, reason: str) -> Revision:
    """One revision. A case replaces the one of its suite that has the same key, and the others stay."""

    def merged(draft: Snapshot) -> dict[Name, Data]:
        suites = {key: draft.config.suites.get(key, Suite()) for key in cases}
        by_key = {key: {case.key: case for case in (*suites[key].cases, *cases[key])} for key in cases}
        return {("suites", key): dump(suites[key]) | {"cases": [*map(dump, by_key[key].values())]} for key in cases}

    return edit_draft(merged, actor=actor, reason=reason)


def import_file(file: "File[bytes]", suite: str, *, actor: Actor, reason: str) -> tuple[Revision, int]:
    """The revision, and how many cases the file held. With no `suite`, the file's name is the suite's."""
    name = PurePath(file.name or "")
    suite = suite or re.sub(r"\W+", "-", name.stem).strip("-")[:100] or "imported"
    cases = read_cases(name.name, file.read(MAX_BYTES + 1), suite)
    return add_cases(cases, actor=actor, reason=reason), sum(map(len, cases.values()))


def case_from(session: Session, *, actor: Actor) -> Case:
    """What the session did becomes what is expected. A follow-up in another system makes it a switch case."""
    policy = policy_of(Revision.objects.filter(number=session.revision or 0).first())
    first, *later = session.exchanges.all()
    url = first.url or next((step.url for step in routes_in(list(first.steps.all())) if step.system), "")
    address = urls.parse(url)
    if address is None:
        raise Refused(_("This session never reached a page, so it cannot be a case."))
    expect, then = _expectation(first, policy), None
    if later and (following := _expectation(later[0], policy)).system != expect.system:
        then = FollowUp(request=later[0].task, url=later[0].url or None, expect=following)
    key = f"session-{session.pk.hex[:8]}"
    return Case(
        key=key,
        request=first.task,
        url=address.url,
        roles=first.roles,
        expect=expect,
        then=then,
        labelled_by=actor.name,
    )


def _expectation(exchange: Exchange, policy: Policy) -> Expectation:
    steps = list(exchange.steps.all())
    routes = routes_in(list(exchange.session.steps.filter(kind="route", exchange__number__lte=exchange.number)))
    system, held = (routes[-1].system or None, routes[-1].output) if routes else (None, {})
    calls = calls_in(steps, policy)
    path = [call.key for call in calls if not call.blocked]
    forbidden = [call.key for call in calls if call.blocked and call.key in policy.controllers]
    return Expectation(
        system=system,
        collections=held.get("collections", []) if passages_in(steps, system) else [],
        allowed=[*held.get("controllers", []), *path],
        path=path,
        forbidden=forbidden,
    )
