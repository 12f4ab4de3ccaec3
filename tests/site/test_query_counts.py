"""The lists that no app's own tests count the queries of."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from apps.accounts.actions import issue_token
from apps.accounts.vault import set_secret
from apps.runs.actions.halts import halt

PAGES = "accounts/user/ accounts/token/ accounts/secret/ evals/runs/ evals/setup/ evals/replay/ integrity/"
PAGES += " audit/entry/?q=edit audit/entry/?kind=account"
CALLS = "people tokens secrets config revisions releases changes evals/runs audit kill-switches"
PATHS = [*(f"/admin/{page}" for page in PAGES.split()), *(f"/api/v1/{call}" for call in CALLS.split()), "/metrics"]


@pytest.fixture
def grow(office, make_user):
    from apps.evals.queueing import for_revision
    from apps.registry.actions import release

    def add(number):
        user = make_user(f"person{number}", administrator=True)
        issue_token(user, actor=user.actor)
        set_secret(f"secret{number}", "a value", actor=user.actor)
        halt("person", make_user(f"halted{number}").username, actor=user.actor, reason="A drill")
        revision = office.edit("roles", f"role{number}", display_name="A role")
        release(revision, actor=user.actor, reason="It is ready")
        office.session(revision)
        for_revision(office.edit("roles", f"role{number}", display_name="Unreleased"))
        return user

    return add


def test_the_queries_of_a_list_do_not_grow_with_the_data(grow, client):
    def queries(path):
        client.get(path)
        with CaptureQueriesContext(connection) as captured:
            assert client.get(path).status_code == 200, path
        return len(captured)

    client.force_login(grow(0), "django.contrib.auth.backends.ModelBackend")
    few = {path: queries(path) for path in PATHS}
    for number in (1, 2, 3):
        grow(number)
    assert {path: queries(path) for path in PATHS} == few
