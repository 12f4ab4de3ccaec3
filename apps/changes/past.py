"""Who could do what at a moment: the release that was live, and the roles that people held."""

import json
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from apps.audit.models import Entry
from apps.registry.models import Release
from remit.policy import impact
from remit.policy.compiled import Policy
from remit.policy.schema import EVERY

_GRANTS = ("account.added", "account.granted", "account.self_granted", "account.removed")
_SHOWN = ("controller", "workflow", "collection")


class Row(NamedTuple):
    kind: str
    name: str
    held: list[bool]  # for each column


class Table(NamedTuple):
    system: str
    roles: list[str]  # the columns: the roles that may use the system, or "*" for everyone
    rows: list[Row]


@dataclass(frozen=True)
class Moment:
    at: datetime

    def releases(self) -> tuple[Release | None, Release | None]:
        """The one that served everyone, and a gradual one if it was running."""
        made = Release.objects.filter(created_at__lte=self.at).select_related("revision", "clearance")
        latest = made.first()
        return made.filter(share=100).first(), latest if latest and latest.share < 100 else None

    def people(self) -> dict[str, list[str]]:
        """Each active account's roles, read from the audit log."""
        entries = Entry.objects.filter(action__in=_GRANTS, at__lte=self.at).order_by("number")
        latest = {
            subject: json.loads(text).get("after")
            for subject, text in dict(entries.values_list("subject", "details")).items()
        }
        return {
            subject.removeprefix("person:"): account["roles"]
            for subject, account in sorted(latest.items())
            if account and account["is_active"]
        }


def by_role(people: dict[str, list[str]]) -> dict[str, list[str]]:
    holders = defaultdict(list)
    for name, roles in people.items():
        for role in roles:
            holders[role].append(name)
    return dict(sorted(holders.items()))


def table(policy: Policy, key: str, together: list[str] | None = None) -> Table:
    """One system's matrix. `together` makes it one column, for a person who held all of those roles."""
    system = policy.systems[key]
    offers = [policy.controllers[name] for name in policy.controllers_naming(key)] + [*policy.config.workflows.values()]
    singled_out = sorted({role for offer in offers for role in offer.allowed_roles or ()} - {EVERY})
    roles = [EVERY, *singled_out] if system.roles == [EVERY] else system.roles
    columns = {role: {role} - {EVERY} for role in roles} if together is None else {", ".join(together): set(together)}
    held = [set(impact.grants(policy, key, frozenset(column))) for column in columns.values()]
    listed = {impact.Grant(key, "controller", name) for name in policy.controllers_naming(key)}.union(*held)
    shown = sorted((grant for grant in listed if grant.kind in _SHOWN), key=lambda g: (_SHOWN.index(g.kind), g.name))
    return Table(key, list(columns), [Row(g.kind, g.name, [g in column for column in held]) for g in shown])


def systems_matching(policy: Policy, words: str) -> list[str]:
    """Those whose own name, or that of a controller or collection of theirs, holds the words."""
    return [
        key
        for key, system in policy.systems.items()
        if words.casefold()
        in " ".join([key, system.display_name, *system.kb_collections, *policy.controllers_naming(key)]).casefold()
    ]
