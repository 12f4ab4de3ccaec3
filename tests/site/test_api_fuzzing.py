"""Schemathesis, on the API's own schema. No worker runs, so no address that it makes up is visited."""

import pytest
import schemathesis
from django.core.wsgi import get_wsgi_application
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode

from apps.accounts.actions import issue_token
from tests.operations.ledger import CONFIG

pytestmark = [pytest.mark.slow, pytest.mark.model]


def test_no_call_ends_in_a_server_error(transactional_db, make_user, publish):
    publish(CONFIG.replace("ORIGIN", "https://ledger.test"))
    user = make_user("fuzzed-administrator", administrator=True, roles=["clerk"])
    headers = {"Authorization": f"Bearer {issue_token(user, actor=user.actor)}", "Host": "localhost"}
    schema = schemathesis.openapi.from_wsgi("/api/v1/schema", get_wsgi_application(), headers=headers)
    operations = [found.ok() for found in schema.get_all_operations()]
    statuses, failures = set(), {}

    for operation in operations:
        headers["Authorization"] = f"Bearer {issue_token(user, actor=user.actor)}"  # the last may have been revoked

        @settings(
            max_examples=15,
            derandomize=True,
            deadline=None,
            database=None,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        )
        @given(st.one_of([operation.as_strategy(generation_mode=mode) for mode in GenerationMode]))
        def call(case):
            status = case.call(headers=headers).status_code
            statuses.add(status)
            if status >= 500:
                failures[case.operation.label] = case.as_curl_command()

        call()

    assert failures == {}
    assert len(operations) > 40
    assert {200, 201, 400, 404} <= statuses
