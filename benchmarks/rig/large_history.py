"""A large configuration and its past. The last revisions are real saves, really scored; earlier ones are copies."""

from apps.changes import turns
from apps.changes.models import Examined
from apps.evals.models import Run, Setup, Trigger
from apps.registry import actions, serving, snapshots
from apps.registry.models import Release, Revision
from benchmarks.rig.bulk import fill, over_a_year
from remit.policy.validation import validate
from tests.fixtures.scoring import score_revision

NOUNS = "account contact invoice shipment ticket contract expense candidate asset meeting budget supplier warehouse"
NOUNS = f"{NOUNS} payslip project vehicle campaign licence course policy quote recipe patent survey room".split()
CONTROLLERS_EACH = len(NOUNS)
REAL_SAVES, UNRELEASED = 8, 3
SAVES_A_RELEASE = 5
CASES, CASES_A_SYSTEM = 200, 20
COLLECTION = "kb_s1"


def configuration(systems):
    data = {"business_systems": {}, "controllers": {}, "suites": {"main": {"cases": list(map(_case, range(CASES)))}}}
    for system in (f"s{number}" for number in range(systems)):
        keys = [f"{system}_c{number}" for number in range(CONTROLLERS_EACH)]
        rules = [{"url": f"https://{system}.test"}]
        held = {"controllers": keys, "kb_collections": [f"kb_{system}"]}
        data["business_systems"][system] = {"roles": [f"{system}_staff"], "url_rules": rules, **held}
        data["controllers"] |= {key: _controller(system, key, number) for number, key in enumerate(keys)}
    return validate(data)


def _controller(system, key, number):
    return {
        "description": f"Only in {system}. Finds {NOUNS[number]} records by name.",
        "examples": [f"Show me the {system} {NOUNS[number]} called {name}" for name in ("Birch", "Larch", "Willow")],
        "owner": "team@example.com",
        "allowed_business_systems": [system],
        "side_effects": "read_only" if number < CASES_A_SYSTEM else "write_own",
        "parameters": {"type": "object", "properties": {"name": {"type": "string", "description": "Its name"}}},
        "http": {"path": f"/api/{key}", "query": {"q": "{name}"}},
    }


def _case(number):
    system = f"s{number // CASES_A_SYSTEM}"
    key = f"{system}_c{number % CASES_A_SYSTEM}"
    request = f"Show me the {NOUNS[number % CASES_A_SYSTEM]} called Elm"
    asked = {"request": request, "url": f"https://{system}.test/", "roles": [f"{system}_staff"]}
    return {"key": key, **asked, "expect": {"system": system, "path": [key]}}


def add_history(actor, systems, revisions):
    first = actions.replace_draft(configuration(systems), actor=actor, reason="Set up")
    turns.catch_up(most=1)
    _pad(first, _score(first), revisions - REAL_SAVES - 1)
    Setup(pk=1, weekly=False).save()  # a weekly run would open the systems, which do not exist


def add_latest(actor, site):
    """Moves the system s1 to this loopback site, releases that, and leaves a few saves waiting for review."""
    moved = {"url_rules": [{"url": "https://s1.test"}, {"url": site}], "base_url": site}
    edits = [(("controllers", f"s1_c{number}"), {"allowed_roles": ["s1_staff"]}) for number in range(REAL_SAVES - 1)]
    for number, (part, edit) in enumerate([(("business_systems", "s1"), moved), *edits]):
        draft = snapshots.of(serving.draft_revision())
        revision = actions.put_parts({part: draft.data(part) | edit}, actor=actor, reason="A real save")
        run = _score(revision)
        if number == REAL_SAVES - UNRELEASED - 1:
            actions.release(revision, actor=actor, reason="Release")
            every_system = dict.fromkeys(draft.config.business_systems, run.systems["s1"])
            Run.objects.filter(revision=revision).update(systems=every_system)
    turns.catch_up(most=REAL_SAVES)


def _score(revision):
    run = score_revision(revision)
    assert run.sound, run.error
    return run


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
