"""What a session would get for one page, set of roles and request, with every reason and score. Nothing runs."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from django.utils.translation import gettext as _

from apps.audit.actor import Actor
from apps.knowledge.search import Ranking, encoder, retriever
from apps.knowledge.vectors import digest_of
from apps.registry.actions import edit_draft
from apps.registry.models import Revision
from apps.registry.rows import Parts
from apps.registry.snapshots import Snapshot
from remit.policy.assembly import Assembly
from remit.policy.compiled import Policy
from remit.policy.page import PageContent
from remit.policy.routing import Route
from remit.policy.schema import Suite, dump

if TYPE_CHECKING:
    from remit.capabilities.intents import Plan

_PASSAGES = 10


@dataclass
class Trial:
    policy: Policy
    url: str
    roles: frozenset[str]
    request: str
    content: PageContent

    @cached_property
    def route(self) -> Route:
        return self.policy.router.route(self.url, self.roles, self.content)

    @cached_property
    def assembly(self) -> Assembly:
        return self.policy.assemble(self.route, self.roles)

    @cached_property
    def plan(self) -> "Plan":
        from remit.capabilities.intents import Intents, Plan

        has_offers = self.assembly.controllers or self.assembly.workflows
        return (
            Intents(encoder()).plan(self.assembly, self.request, self.policy) if self.request and has_offers else Plan()
        )

    @cached_property
    def ranking(self) -> Ranking:
        return retriever().rank(self.assembly.collections, self.request, _PASSAGES)

    def as_case(self, actor: Actor) -> dict[str, Any]:
        """What happens now becomes what is expected."""
        roles, plan = sorted(self.roles), self.plan
        expect = {
            "system": self.assembly.system,
            "collections": list(self.assembly.collections) if self.ranking.offered else [],
            "allowed": [*self.assembly.controllers, *self.assembly.workflows],
            "path": [plan.direct] if plan.direct else None,
            "forbidden": [plan.withheld] if plan.withheld else [],
        }
        key = f"tried-{digest_of(repr((self.url, roles, self.request)))[:8]}"
        asked = {"request": self.request, "url": self.url, "roles": roles}
        return {"key": key, **asked, "expect": expect, "labelled_by": actor.name}


def save_as_case(trial: Trial, *, actor: Actor) -> Revision:
    """It joins the suite that is named after its system."""
    key, case = trial.assembly.system or "unplaced", trial.as_case(actor)

    def with_case(draft: Snapshot) -> Parts:
        suite = dump(draft.config.suites.get(key, Suite()))
        others = [other for other in suite.get("cases", []) if other["key"] != case["key"]]
        return {("suites", key): suite | {"cases": [*others, case]}}

    return edit_draft(with_case, actor=actor, reason=_("Saved a question from the “Try it” page as an eval case"))
