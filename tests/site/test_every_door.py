"""Walks every route of the site as a stranger, an employee and each duty."""

import re
from datetime import timedelta

import pytest
from django.apps import apps
from django.conf import settings
from django.contrib.admindocs.views import extract_views_from_urlpatterns, simplify_regex
from django.core.files.base import ContentFile
from django.db import transaction
from django.test import Client
from django.utils import timezone

from apps.accounts import actions, vault
from apps.audit.actor import REMIT
from apps.changes import turns
from apps.evals import queueing
from apps.registry import serving
from apps.runs import models as runs
from remit_site.urls import urlpatterns
from tests.fixtures.scoring import score_revision

pytestmark = [pytest.mark.slow, pytest.mark.model]
PUBLIC = re.compile(r"/(healthz|api/docs|api/v1/schema|(admin/)?login/)$")
# What anyone with an account may use. Each shows only their own, or what their roles allow.
PERSONAL = re.compile(r"/(account/|console/(inbox/|logins/)?|api/v1/(me|tokens|sessions|approvals))$")
OWN_WRITES = re.compile(r"/(account/|(admin/)?logout/|api/v1/(tokens|logins/|sessions$)|console/(logins/)?$)")
FORM = {"reason": "Trying", "post": "yes", "approve": True, "kind": "system", "key": "crm", "share": 100, "value": "v"}


@pytest.fixture
def addresses(firm, make_user):
    """Every route, with the names of things that exist and belong to someone else."""
    owner = make_user("owner", roles=["rep"])
    actions.issue_token(owner, actor=REMIT)
    vault.set_secret("crm", "kiwi-2048", actor=REMIT)
    score_revision(firm.change("business_systems", "erp", kb_collections=["kb_crm", "kb_erp"]))
    # What a worker derives from each revision. With none running, the first page to need it would.
    queueing.for_revision(serving.live_revision())
    turns.catch_up(most=100)
    session = runs.Session.objects.create(user=owner, person="owner", task="Private", revision=1, status="waiting")
    exchange = session.exchanges.create(number=1, task="Private", table=[{"a": 1}])
    step = runs.Step.objects.create(session=session, exchange=exchange, kind="call", person="owner", revision=1)
    step.screenshot.save("step.jpg", ContentFile(b"picture"))
    runs.Denial.objects.create(session=session, exchange=exchange, kind="call", target="price", reason="No")
    later = timezone.now() + timedelta(hours=1)
    session.questions.create(exchange=exchange, kind="approval", text="May I?", expires_at=later)
    runs.Halt.objects.create(kind="controller", key="stock", actor="someone", reason="Broken")
    runs.TrafficShape.objects.create(digest="d", method="POST", origin="https://crm.test", path="/x", system="crm")

    words = {"kind": "csv", "extension": "csv", "var": "csv", "username": "owner", "source": "roles"}
    words |= {"key": "crm", "name": "crm", "system": "crm", "app_label": "registry"}

    def fill(route):
        def value(found):
            if found[2] == "object_id" and (table := re.match(r"/admin/(\w+)/(\w+)/", route)):
                return str(apps.get_model(*table.groups()).objects.values_list("pk", flat=True).first())
            return str(session.pk) if found[1] == "uuid" else words.get(found[2], "1")

        return re.sub(r"<(?:(\w+):)?(\w+)>", value, route.replace("\\", ""))

    return sorted({fill(simplify_regex(view[1])) for view in extract_views_from_urlpatterns(urlpatterns)})


def knock(user, method, address):
    """The response, and whether it changed any of Remit's tables. Nothing is kept."""
    with transaction.atomic():
        client = Client(raise_request_exception=False)
        if user:
            client.force_login(user)
        changed = []

        def watch(execute, sql, *details):
            if (table := re.match(r'(?:INSERT.*? INTO|UPDATE|DELETE FROM) "([a-z]+)_', sql)) is not None:
                changed.append(table[1] in settings.REMIT_APPS)
            return execute(sql, *details)

        options = {"content_type": "application/json"} if address.startswith("/api/") and method != "get" else {}
        with transaction.get_connection().execute_wrapper(watch):
            response = getattr(client, method)(address, None if method == "get" else FORM, **options)
        transaction.set_rollback(True)
    return response, any(changed) and response.status_code < 400


@pytest.mark.parametrize("who", ["stranger", "employee", "auditor", "editor", "approver", "administrator"])
def test_each_door_opens_only_for_those_it_should(who, addresses, make_user):
    duties = [who] if who in ("auditor", "editor", "approver") else []
    user = None if who == "stranger" else make_user(who, duties=duties, administrator=who == "administrator")
    opened, changed, broken = set(), set(), set()
    for address in addresses:
        for method in ("get", "post", "put", "patch", "delete") if address.startswith("/api/") else ("get", "post"):
            response, wrote = knock(user, method, address)
            if response.status_code >= 500 or (not response.streaming and b"kiwi-2048" in response.content):
                broken.add(f"{method} {address}")
            if method == "get" and response.status_code == 200 and not PUBLIC.match(address):
                opened.add(address)
            if wrote and not (user and OWN_WRITES.match(address)):
                changed.add(f"{method} {address}")

    assert broken == set()
    if who == "stranger":
        assert opened == set()
    elif who == "employee":
        assert {address for address in opened if not PERSONAL.match(address)} == set()
    else:
        assert {"/admin/", "/admin/audit/entry/", "/api/v1/revisions", "/admin/registry/revision/2/change/"} <= opened
    if who in ("stranger", "employee", "auditor"):
        assert changed == set()
    else:
        assert ("post /api/v1/kill-switches" in changed) == (who != "editor")
        assert ("put /api/v1/secrets/crm" in changed) == (who != "approver")
        assert ("delete /api/v1/people/owner" in changed) == (who == "administrator")
