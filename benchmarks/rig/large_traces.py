"""A year of sessions, with their steps, denials and approvals, and of audit entries that are really sealed."""

from datetime import timedelta
from types import SimpleNamespace
from uuid import NAMESPACE_URL, uuid5

from django.db import connection
from django.utils import timezone

from apps.accounts.actions import add_user
from apps.audit import stretches
from apps.audit.models import Head, seal_of
from apps.audit.reading import COLUMNS
from apps.runs.models import Denial, Exchange, Question, Session, Step, TrafficShape
from benchmarks.rig.bulk import fill, over_a_year
from benchmarks.rig.large_history import CONTROLLERS_EACH, SAVES_A_RELEASE

PEOPLE, STEPS_EACH = 100, 10  # those who have sessions
ACCOUNTS_A_SYSTEM = 10
PASSWORD = "a long benchmark phrase"
_ACTIONS = ["write.intended", "write.done"] * 3 + ["call.denied", "approval.given", "account.signed_in", "token.issued"]


def add_people(actor, systems):
    """p0, whom the benchmark signs in as, is an administrator with every role."""
    roles = [f"s{number}_staff" for number in range(systems)]
    add_user("p0", roles=roles[:200], administrator=True, password=PASSWORD, actor=actor)
    for number in range(1, max(PEOPLE, systems * ACCOUNTS_A_SYSTEM)):
        add_user(f"p{number}", roles=roles[number % systems :][:3], actor=actor)


def add_sessions(steps, systems, revisions):
    count = steps // STEPS_EACH

    def of_session(n):
        """SQL for the columns that other rows copy from the session whose number is the expression `n`."""
        return SimpleNamespace(
            id=f"printf('%08x%024x', {n} * 2654435761 % 4294967296, {n})",
            person=f"'p' || ({n} % {PEOPLE})",
            system=f"'s' || ({n} / 7 % {systems})",
            revision=f"max(1, {n} * {revisions - 10} / {count} / {SAVES_A_RELEASE} * {SAVES_A_RELEASE})",
            link={"session_id": f"printf('%08x%024x', {n} * 2654435761 % 4294967296, {n})", "exchange_id": n},
        )

    each, when, ended = of_session("n"), over_a_year(count), {"status": "done", "outcome": "answered"}
    shared = {"task": "'Find record ' || n", "created_at": when, "ended_at": when}
    user = f"(SELECT id FROM accounts_user WHERE username = {each.person})"
    own = {"id": each.id, "user_id": user, "person": each.person, "system": each.system, "revision": each.revision}
    fill(Session(**ended), count, **own, **shared)
    fill(
        Exchange(
            number=1, url="https://s1.test/", roles=["s1_staff"], answer="Birch", table=[{"name": "Birch"}], **ended
        ),
        count,
        id="n",
        session_id=each.id,
        **shared,
    )

    each = of_session(f"((n - 1) / {STEPS_EACH} + 1)")
    controller = f"iif(n % 2, {each.system} || '_c' || (n / 2 % {CONTROLLERS_EACH}), '')"
    fill(
        Step(input={"name": "Birch", "method": "POST"}, output=[], verdict="allow", milliseconds=20),
        steps,
        **each.link,
        person=each.person,
        system=each.system,
        revision=each.revision,
        kind="iif(n % 2, iif(n % 10 = 9, 'request', 'call'), 'decide')",
        url=f"'https://' || {each.system} || '.test/records/' || (n / 4)",
        action=controller,
        controller=controller,
        error="iif(n % 102 = 1, 'timeout', '')",
        created_at=over_a_year(steps),
    )

    each = of_session("(n * 10)")
    shared = {**each.link, "system": each.system, "created_at": over_a_year(count // 10)}
    fill(Denial(kind="call", target="s0_c1", controller="s0_c1", reason="Not in this system"), count // 10, **shared)
    approval = Question(kind="approval", text="Save?", state="approved", answered_by="p0", expires_at=timezone.now())
    fill(approval, count // 10, **shared)
    shape = TrafficShape(method="POST", origin="https://s1.test", system="s1", on_screen="s1", seen=3)
    shapes = max(count // 20, 200)  # each repeat of the benchmark uses one up
    fill(shape, shapes, digest="n", path="'/unclaimed/' || n", last_seen_at=over_a_year(shapes))
    assert Step.objects.count() == steps


def add_audit_entries(count):
    """Call it while the log is empty."""
    entry = SimpleNamespace(seal="", reason="")
    start, gap = timezone.now() - timedelta(days=365), timedelta(days=365) / count

    def row(n):
        entry.number, entry.at, entry.previous = n, start + n * gap, entry.seal
        entry.actor, entry.action, entry.subject = (
            f"p{n // 10 % PEOPLE}",
            _ACTIONS[n % 10],
            f"session:{uuid5(NAMESPACE_URL, str(n // 10))}",
        )
        entry.details = f'{{"controller": "s{n % 200}_c{n % 23}", "values": {{"name": "Record {n}"}}}}'
        entry.seal = seal_of(entry)
        entry.at = str(entry.at.replace(tzinfo=None))
        return [getattr(entry, column) for column in COLUMNS]

    insert = f"INSERT INTO audit_entry ({', '.join(COLUMNS)}) VALUES ({', '.join('?' * len(COLUMNS))})"
    connection.connection.executemany(insert, map(row, range(1, count + 1)))
    Head(pk=1, number=count, seal=entry.seal).save()
    stretches.catch_up(most=count)
