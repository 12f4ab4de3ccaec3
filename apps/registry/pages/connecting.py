"""The guided path from a system's address to its release."""

import re
from functools import partial
from typing import Any

from django import forms
from django.apps import apps
from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from apps.accounts.access import actor_of, admin_page
from apps.audit.actor import Duty
from apps.registry import actions, linting, rows, serving, snapshots
from apps.registry.forms.fields import ReasonForm, SchemaText, key_field
from apps.registry.models import System
from apps.registry.pages.showing import page, saved
from apps.registry.plans import saving
from apps.registry.snapshots import Snapshot
from remit.errors import Refused
from remit.policy import urls
from remit.policy.compiled import Policy
from remit.policy.schema import BROWSER_CORE
from remit.policy.schema.base import Url


class ConnectForm(ReasonForm):
    url = SchemaText(Url, label=gettext_lazy("Address"), help_text=gettext_lazy("Paste any page of the system."))
    whole_site = forms.BooleanField(
        label=gettext_lazy("The whole site is this system, and not only the pages under this path"),
        required=False,
        initial=True,
    )
    name = forms.CharField(label=gettext_lazy("Name"), max_length=200)
    key = key_field()
    roles = forms.CharField(
        label=gettext_lazy("Roles that may use it"),
        required=False,
        help_text=gettext_lazy("Separate them with commas, such as: sales_rep, sales_manager. New ones are created."),
    )
    field_order = ["url", "whole_site", "name", "key", "roles"]


@admin_page(Duty.EDITOR)
def start(request: HttpRequest) -> HttpResponse:
    form = ConnectForm(request.POST or None, initial={"reason": _("Connect a new system")})
    refusal = None
    if form.is_valid():
        given = form.cleaned_data
        try:
            revision = actions.edit_draft(partial(_new_system, given), actor=actor_of(request), reason=given["reason"])
            return saved(request, None, revision, reverse("connect-guide", args=[given["key"]]))
        except Refused as error:
            refusal = error
    return page(request, "connect", refusal, title=_("Connect a system"), form=form)


@admin_page()
def guide(request: HttpRequest, key: str) -> HttpResponse:
    policy = serving.policy_of(serving.draft_revision())
    if key not in policy.systems:
        raise Http404
    system, live = policy.systems[key], snapshots.of(serving.live_revision()).config
    controllers = [name for name in system.controllers if name != BROWSER_CORE]
    released = live.business_systems.get(key) == system and all(
        live.controllers.get(name) == policy.controllers[name] for name in controllers
    )
    return page(
        request,
        "guide",
        title=_("Connect {system}").format(system=system.display_name or key),
        key=key,
        system=system,
        edit_url=System(key=key).get_absolute_url(),
        controllers=controllers,
        documents=apps.get_model(settings.REMIT_DOCUMENTS)
        .objects.live()
        .filter(collection__in=system.kb_collections)
        .count(),
        cases=_cases_in(policy, key),
        warnings=linting.about(policy, "business_systems", key, live),
        released=released,
    )


def _new_system(given: dict[str, Any], draft: Snapshot) -> rows.Parts:
    address, key = urls.parse(given["url"]), given["key"]
    assert address is not None
    collection = f"kb_{key}"[:100]
    system = {
        "display_name": given["name"],
        "url_rules": [{"url": address.origin + ("" if given["whole_site"] else address.path.rstrip("/"))}],
        "roles": re.findall(r"[^\s,;，、；]+", given["roles"]),
        "kb_collections": [collection],
        "controllers": [BROWSER_CORE],
    }
    parts = dict(saving.add(("business_systems", key), system, draft))
    if collection not in draft.config.collections:
        parts["collections", collection] = {"display_name": given["name"], "system": key}
    return parts


def _cases_in(policy: Policy, key: str) -> int:
    cases = (case for suite in policy.config.suites.values() for case in suite.cases)
    return sum(
        (case.expect.system or policy.router.route(case.url, frozenset(case.roles)).system) == key for case in cases
    )
