"""A large configuration and its past. The last revisions are real saves, really scored; earlier ones are copies."""

from apps.changes import turns
from apps.changes.models import Examined
from apps.evals.actions import score_revision
from apps.evals.models import Run, Trigger
from apps.registry import actions, serving, snapshots
from apps.registry.models import Release, Revision
from benchmarks.rig.bulk import fill, over_a_year
from remit.policy.validation import validate

CONTROLLERS_EACH = 25
REAL_SAVES, UNRELEASED = 8, 3
SAVES_A_RELEASE = 5


def configuration(systems):
    data = {"business_systems": {}, "controllers": {}, "suites": {"main": {"cases": list(map(_case, range(20)))}}}
    for system in (f"s{number}" for number in range(systems)):
        keys = [f"{system}_c{number}" for number in range(CONTROLLERS_EACH)]
        rules = [{"url": f"https://{system}.test"}]
        data["business_systems"][system] = {"roles": [f"{system}_staff"], "url_rules": rules, "controllers": keys}
        data["controllers"] |= {key: _controller(system, key) for key in keys}
    return validate(data)


def _controller(system, key):
    return {
        "description": f"Only in {system}. Finds the records of kind {key}.",
        "examples": [f"Show me the {key} called {name}" for name in ("Birch", "Larch", "Willow")],
        "owner": "team@example.com",
        "allowed_business_systems": [system],
        "parameters": {"type": "object", "properties": {"name": {"type": "string", "description": key}}},
        "http": {"path": f"/api/{key}", "query": {"q": "{name}"}},
    }


def _case(number):
    key = f"s1_c{number}"
    asked = {"request": f"Show me the {key} called Elm", "url": "https://s1.test/", "roles": ["s1_staff"]}
    return {"key": key, **asked, "expect": {"system": "s1", "path": [key]}}


def add_history(actor, systems, revisions):
    first = actions.replace_draft(configuration(systems), actor=actor, reason="Set up")
    turns.catch_up(most=1)
    _pad(first, score_revision(first), revisions - REAL_SAVES - 1)
    for number in range(REAL_SAVES):
        part = ("controllers", f"s1_c{number}")
        data = snapshots.of(serving.draft_revision()).data(part) | {"allowed_roles": ["s1_staff"]}
        revision = actions.put_parts({part: data}, actor=actor, reason="Name the role")
        run = score_revision(revision)
        assert run.sound, run.error
        if number == REAL_SAVES - UNRELEASED - 1:
            actions.release(revision, actor=actor, reason="Release")
            every_system = {f"s{each}": run.systems["s1"] for each in range(systems)}
            Run.objects.filter(revision=revision).update(systems=every_system)
    turns.catch_up(most=REAL_SAVES)
    assert Revision.objects.count() == revisions


def _pad(first, run, count):
    when, releases = over_a_year(count), count // SAVES_A_RELEASE
    copy = Revision(content_hash=first.content_hash, reason="An earlier change", summary="s1_c1")
    fill(copy, count, number="n + 1", parent_id="n", actor="'p' || (n % 20)", created_at=when)
    fill(Examined(), count, revision_id="n + 1")
    release = Release(actor="p1", reason="An earlier release", reviewed=True)
    fill(release, releases, revision_id=f"n * {SAVES_A_RELEASE}", created_at=over_a_year(releases))
    name = f"'{run.name.removesuffix('1')}' || (n + 1)"
    fill(run, count, name=name, revision_id="n + 1", baseline_id="n", happened_at=when, finished_at=when)
    run.trigger, run.name = Trigger.WEEKLY, None
    fill(run, 52, revision_id=f"1 + n * {count} / 52", happened_at=over_a_year(52))
