"""The sample company's accounts in Remit."""

from django.db import transaction
from django.utils.translation import gettext_lazy

from apps.accounts import vault
from apps.accounts.actions import add_user
from apps.accounts.models import User
from apps.audit.actor import Actor
from apps.evals.actions import configure
from remit.agent.ports import Login
from remit_demo.company import Company
from remit_demo.staff import STAFF

REASON = gettext_lazy("Set up the sample company")


@transaction.atomic
def add_staff(company: Company, *, actor: Actor) -> None:
    """Adds whoever is missing, with a saved login for each system. Full evals sign in as the employees."""
    present = set(User.objects.values_list("username", flat=True))
    added = [_add(name, company, actor) for name in STAFF if name not in present]
    if added and present.isdisjoint(STAFF):
        configure(actor=actor, reason=str(REASON), accounts=[user for user in added if not user.is_staff])


def _add(name: str, company: Company, actor: Actor) -> User:
    job, password = STAFF[name], company.passwords[name]
    user = add_user(
        name,
        actor=actor,
        reason=str(REASON),
        password=password,
        display_name=job.title,
        roles=job.roles,
        duties=job.duties,
        administrator=job.administrator,
    )
    for system in company.origins:
        vault.save_login(user, system, Login(name, password), actor=actor)
    return user
