"""The console, the trace and the sessions API on a large install: `python -m benchmarks.traces [STEPS]`.

By default it has a million steps in 100,000 sessions, over 200 systems and 5,000 controllers.
"""

import os
import sys
import tempfile
from datetime import timedelta

from benchmarks.saving import large_configuration, timed
from remit_site.boot import boot

STEPS_PER_SESSION = 10
PEOPLE = 100


def add_sessions(count, users):
    from django.utils import timezone

    from apps.runs.models import Exchange, Session

    now = timezone.now()
    sessions = Session.objects.bulk_create(
        Session(
            user=(user := users[n % PEOPLE]),
            person=user.username,
            revision=1,
            task=f"Find record {n}",
            system=f"s{n % 200}",
            status="done",
            outcome="answered",
            created_at=now - timedelta(minutes=count - n),
            ended_at=now - timedelta(minutes=count - n),
        )
        for n in range(count)
    )
    Exchange.objects.bulk_create(Exchange(session=each, number=1, task=each.task, status="done") for each in sessions)
    return sessions[-1]


def add_steps():
    """In SQL, because making a million model instances would take longer than the whole benchmark."""
    from django.db import connection

    copies = " UNION ALL ".join(f"SELECT {n} AS n" for n in range(STEPS_PER_SESSION))
    with connection.cursor() as cursor:
        cursor.execute(f"""
            INSERT INTO runs_step (session_id, exchange_id, person, revision, kind, system, url, action, controller,
                version, input, output, error, message, verdict, writes, milliseconds, prompt_tokens,
                completion_tokens, cost, screenshot, created_at)
            SELECT s.id, e.id, s.person, 1, 'call', s.system, '', s.system || '_c' || n, s.system || '_c' || n,
                '', '{{"name": "Birch"}}', '[]', '', '', 'allow', FALSE, 20, 0, 0, 0, '', s.created_at
            FROM runs_exchange e JOIN runs_session s ON s.id = e.session_id CROSS JOIN ({copies}) copies""")


def measure(steps):
    actor = boot()
    from django.test import Client

    from apps.accounts.actions import add_user
    from apps.registry import actions
    from apps.runs.models import Step
    from remit.policy.validation import validate

    revision = actions.replace_draft(validate(large_configuration(200)), actor=actor, reason="Set up")
    actions.release(revision, actor=actor, reason="Set up")
    roles = [f"s{number}_staff" for number in range(200)]
    users = [add_user(f"p{number}", roles=roles, administrator=True, actor=actor) for number in range(PEOPLE)]
    last = add_sessions(steps // STEPS_PER_SESSION, users)
    add_steps()
    assert Step.objects.count() == steps
    client = Client(headers={"host": "localhost"})
    client.force_login(last.user)

    def visit(path):
        assert client.get(path).status_code == 200, path

    filters = ("", "?controller=s7_c3", "?system=s7", "?person=p7", "?revision=1", "?person=p7&system=s8")
    for path in (
        *(f"/console/{page}" for page in ("", f"{last.pk}/", "inbox/", "logins/")),
        *(f"/admin/runs/{model}/{query}" for model in ("session", "step") for query in filters),
        *(
            f"/admin/runs/{page}"
            for page in ("session/?q=nothing", "step/?kind__exact=intent", "step/?kind__exact=call")
        ),
        *(f"/admin/{page}/" for page in (f"runs/session/{last.pk}/change", "traffic", "kill-switches")),
        *(f"/api/v1/{call}" for call in ("sessions", "sessions?controller=s7_c3", f"sessions/{last.pk}", "approvals")),
    ):
        visit(path)
        timed(path.replace(str(last.pk), "ID"), lambda _, path=path: visit(path), repeats=5)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["REMIT_HOME"] = home
        measure(int(sys.argv[1]) if sys.argv[1:] else 1_000_000)
