from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest
from django.db import connection, transaction
from django.db.models import Sum
from django.db.models.functions import Length

from apps.audit.actor import REMIT, Actor
from apps.audit.models import Entry
from apps.registry import actions, blobs, diffs, manifests, serving, signals, snapshots
from apps.registry.models import TABLES, Blob, Revision, Role
from apps.registry.plans import switching
from remit.config_files import Sources, export, loads
from remit.errors import Conflict, Forbidden, Refused
from remit.policy.validation import validate


def stored_bytes():
    return Blob.objects.aggregate(size=Sum(Length("text")))["size"]


def test_a_save_makes_one_attributed_revision_and_a_repeat_makes_none(sample, by):
    revision = actions.put_parts({("roles", "sales"): {"display_name": "Sales"}}, **by)
    assert (revision.number, revision.parent, revision.actor, revision.reason) == (2, sample, "mei", "Tidy up")
    assert Entry.objects.filter(action="revision.made", actor="mei", subject="revision:2").count() == 1
    assert Role.history.filter(key="sales").count() == 2

    assert actions.put_parts({("roles", "sales"): {"display_name": "Sales"}}, **by) == revision
    assert serving.live_revision() == sample


@pytest.mark.parametrize(
    ("part", "reason", "message"),
    [
        ({"controllers": ["nothing"]}, "Why", "not declared"),
        ({"url_rules": [{"url": "https://a.test", "regex": "(?<=a)b"}]}, "Why", "RE2"),
        ({}, "  ", "reason"),
    ],
)
def test_a_refused_save_leaves_nothing_behind(sample, part, reason, message):
    before = stored_bytes()
    with pytest.raises(Refused, match=message):
        actions.put_parts({("business_systems", "oa"): part}, actor=REMIT, reason=reason)
    assert (Revision.objects.count(), stored_bytes(), TABLES["business_systems"].objects.count()) == (1, before, 2)


def test_export_then_import_gives_the_same_hash(sample, by, draft):
    revision = actions.put_parts({("roles", "新"): {"display_name": "007", "description": "no"}}, **by)
    config = Sources(export(draft())).config()
    assert snapshots.hash_of(config) == revision.content_hash != sample.content_hash
    assert actions.replace_draft(config, **by) == revision


def test_storage_grows_with_the_change_and_not_with_the_configuration(db, by, draft):
    controllers = {f"c{n}": {"allowed_business_systems": ["*"], "description": f"Does {n}"} for n in range(5000)}
    cases = [{"key": f"k{n}", "request": f"Ask {n}", "url": "https://a.test/"} for n in range(2000)]
    first = actions.replace_draft(validate({"controllers": controllers, "suites": {"s": {"cases": cases}}}), **by)
    whole = stored_bytes()

    second = actions.put_parts({("controllers", "c7"): {"allowed_business_systems": []}}, **by)
    assert stored_bytes() - whole < 6000 < whole / 100
    assert [change.key for change in diffs.between(first, second)] == ["c7"]
    policies = serving.policy_of(first), serving.policy_of(second)
    assert policies[0].controllers["c8"] is policies[1].controllers["c8"]
    assert serving.policy_of(second) is policies[1]

    whole = stored_bytes()
    actions.put_parts({("suites", "s"): {"cases": cases[:900] + cases[901:]}}, **by)
    assert stored_bytes() - whole < 16_000
    assert [case.key for case in draft().suites["s"].cases[899:901]] == ["k899", "k901"]


def test_texts_and_trees_come_back_as_they_were_written(db):
    text = ", ".join(f'{{"n": "项{n}"}}' for n in range(3000))
    blobs.write({"a" * 64: text})
    assert Blob.objects.count() > 5
    assert blobs.read(["a" * 64]) == {"a" * 64: text}

    small, large = ({("roles", f"r{n}"): str(n) for n in range(size)} for size in (30, 700))
    roots = manifests.write(small, {}), manifests.write(large, small)
    assert manifests.read(roots[1]) == large
    assert manifests.differences(*roots) == ({}, dict(large.items() - small.items()))


def test_an_import_stops_at_unreleased_edits_unless_told_to_discard_them(sample, by, draft):
    actions.replace_draft(loads("roles: {a: {}}"), **by)
    actions.replace_draft(loads("roles: {b: {}}"), **by)  # an earlier import is no edit

    edit = actions.put_parts({("roles", "c"): {}}, **by)
    with pytest.raises(Conflict, match="mei"):
        actions.replace_draft(loads("roles: {d: {}}"), **by)
    actions.replace_draft(loads("roles: {d: {}}"), discard_draft=True, **by)
    assert list(draft().roles) == list(Role.objects.values_list("key", flat=True)) == ["d"]

    actions.release(actions.return_to(edit, **by), **by)
    actions.replace_draft(loads("roles: {e: {}}"), **by)


@pytest.mark.parametrize(
    ("name", "change", "allowed"),
    [
        (("business_systems", "crm"), {"roles": ["new_role"]}, True),
        (("business_systems", "erp"), {"roles": []}, False),
        (("controllers", "crm_search"), {"owner": "me"}, True),
        (("controllers", "crm_search"), {"allowed_business_systems": ["crm", "erp"]}, False),
        (("controllers", "crm_search"), {"allowed_business_systems": ["*"]}, False),
        (("controllers", "erp_stock"), {"allowed_business_systems": ["crm"]}, False),
        (("controllers", "browser_core"), {"allowed_business_systems": ["crm"]}, False),
        (("collections", "kb_crm"), {"display_name": "Manual"}, True),
        (("roles", "sales"), {"display_name": "Other"}, False),
        (("models", "default"), {"model": "large"}, False),
        (("suites", "crm"), {"test_copy": True}, False),
    ],
)
def test_a_limited_editor_changes_only_their_own_systems(sample, draft, name, change, allowed):
    actor = Actor("lin", frozenset({"editor"}), systems=frozenset({"crm"}))
    save = partial(actions.put_parts, {name: (draft(*name) or {}) | change}, actor=actor, reason="Why")
    if allowed:
        assert save().number == 2
    else:
        with pytest.raises(Forbidden):
            save()


def test_a_limited_editor_removes_only_the_cases_of_their_systems(sample, draft):
    why = {"actor": Actor("lin", frozenset({"editor"}), systems=frozenset({"crm"})), "reason": "Why"}
    in_crm, in_erp = draft("suites", "crm")["cases"]
    with pytest.raises(Forbidden):
        actions.put_parts({("suites", "crm"): {"cases": [in_crm]}}, **why)
    assert actions.put_parts({("suites", "crm"): {"cases": [in_erp]}}, **why).number == 2


def test_an_approver_reverts_but_does_not_edit_and_an_auditor_does_neither(sample, by):
    edit = actions.put_parts({("roles", "x"): {}}, **by)
    approver, auditor = (Actor(duty, frozenset({duty})) for duty in ("approver", "auditor"))
    for refused in (
        partial(actions.put_parts, {("roles", "y"): {}}, actor=approver),
        partial(actions.revert, edit, actor=auditor),
        partial(actions.release, edit, actor=auditor),
    ):
        with pytest.raises(Forbidden):
            refused(reason="Why")
    assert actions.revert(edit, actor=approver, reason="Why").content_hash == sample.content_hash


def test_concurrent_editors_lose_no_edit(transactional_db, sample, by, draft):
    def switch_off(key):
        try:
            return actions.edit_draft(partial(switching.switch_off, [key]), **by).number
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        numbers = list(pool.map(switch_off, draft("business_systems", "crm")["controllers"]))
    assert sorted(numbers) == [2, 3, 4, 5]
    assert draft().business_systems["crm"].controllers == []


def test_signals_are_sent_only_on_commit(transactional_db, by, monkeypatch):
    heard = []
    for signal in (signals.revision_made, signals.released):
        monkeypatch.setattr(signal, "send_robust", lambda sender, **what: heard.extend(what))
    with transaction.atomic():
        actions.release(actions.put_parts({("roles", "a"): {}}, **by), **by)
        assert heard == []
    assert heard == ["revision", "release"]


def test_a_gradual_release_is_sticky_and_grows(sample, by, django_user_model):
    people = [django_user_model(username=f"person{n}") for n in range(300)]
    new = actions.put_parts({("roles", "x"): {}}, **by)
    served = []
    for share in (10, 50, 100):
        actions.release(new, share=share, **by)
        served.append({person.username for person in people if serving.revision_for(person) == new})
        assert serving.live_revision() == (new if share == 100 else sample)
    assert served[0] < served[1] < served[2]
    assert [round(len(names) / 30) for names in served] == [1, 5, 10]

    actions.release(sample, **by)
    assert {serving.revision_for(person) for person in people[:20]} == {sample}
    with pytest.raises(Refused):
        actions.release(new, share=0, **by)


def test_a_diff_is_told_in_words_and_as_yaml(sample, by, draft):
    erp = draft("business_systems", "erp") | {"kb_collections": ["kb_crm"], "controllers": [], "other_writes": "deny"}
    search = draft("controllers", "crm_search") | {"allowed_roles": []}
    revision = actions.put_parts({("business_systems", "erp"): erp, ("controllers", "crm_search"): search}, **by)
    system, controller = diffs.between(sample, revision)
    assert set(system.sentences) == {
        "Mounted kb_crm.",
        "Switched off erp_stock.",
        "Other writes: from “ask” to “deny”.",
    }
    assert "+  - kb_crm" in system.yaml_diff.splitlines()
    assert controller.sentences == ["Allowed roles: from “All of the system's roles” to “none”."]
