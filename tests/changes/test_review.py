from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from django.db import connection

from apps.audit import reading
from apps.audit.verifying import verify
from apps.changes.actions import reviewing, undoing
from apps.changes.request import pending
from apps.evals.working import see_through
from apps.registry import serving, snapshots
from apps.registry.models import Revision
from remit.errors import Conflict, Forbidden, Refused
from remit.policy.schema import dump
from remit.policy.validation import validate


def approve(revision, by):
    return reviewing.review(revision, "approved", actor=by.actor)


def test_an_author_releases_a_narrowing_but_not_a_widening(office):
    assert office.release(office.narrow(), office.editor).clearance.kind == "narrowing"
    wider = office.widen()
    with pytest.raises(Forbidden, match="not among its authors"):
        office.release(wider, office.editor)
    approve(wider, office.approver)
    assert office.release(wider, office.editor).clearance.approver == "ada"


def test_an_approver_cannot_approve_a_request_with_a_save_of_their_own(office, make_user):
    both = make_user("sam", duties=["editor", "approver"])
    office.narrow(by=both)
    wider = office.widen()
    for attempt in (approve, office.release):
        with pytest.raises(Forbidden):
            attempt(wider, both)
    assert office.release(wider, office.approver).reviewed


def test_an_approval_and_the_eval_result_lapse_when_a_role_is_added(office):
    approve(office.edit("controllers", "find", description="Finds people."), office.approver)
    approved = pending()
    scored = approved.evidence.quick
    wider = office.edit("business_systems", "crm", roles=["rep", "boss", "intern"])
    assert approved.approval
    assert pending().approval is None
    assert pending().evidence.quick != scored
    with pytest.raises(Forbidden):
        office.release(wider, office.editor)


def test_a_declined_narrowing_waits_for_an_approver(office):
    narrower = office.narrow()
    reviewing.review(narrower, "declined", actor=office.approver.actor, comment="Reps still need it")
    with pytest.raises(Forbidden, match="ada declined"):
        office.release(narrower, office.editor)
    assert office.release(narrower, office.approver).reviewed


def test_an_approver_who_reverts_a_save_can_still_approve_the_rest(office):
    unready = office.narrow()
    office.widen()
    rest = reviewing.revert(unready, actor=office.approver.actor, reason="Not ready")
    assert pending().authors == ["mei"]
    assert office.release(rest, office.approver).reviewed


def test_an_approver_who_reverts_a_released_narrowing_is_its_author(office):
    office.release(narrower := office.narrow(), office.editor)
    wider = reviewing.revert(narrower, actor=office.approver.actor, reason="Give it back")
    with pytest.raises(Forbidden):
        office.release(wider, office.approver)


def test_a_limited_editor_cannot_release_another_systems_change(office, make_user):
    limited = make_user("lin", duties=["editor"], systems=["crm"])
    office.narrow()
    both = office.edit("business_systems", "crm", by=limited, other_writes="deny")
    with pytest.raises(Forbidden, match="belongs to crm"):
        office.release(both, limited)
    assert office.release(both, office.editor)


def test_only_an_administrator_overrides_and_it_is_flagged(office, make_user):
    root = make_user("root", administrator=True)
    wider = office.widen(by=root)
    for by, override in ((office.editor, True), (root, False)):
        with pytest.raises(Forbidden):
            office.release(wider, by, override=override)
    assert not office.release(wider, root, override=True).reviewed
    assert [(entry.actor, entry.reason) for entry in reading.find(flagged=True)[0:9]] == [("root", "It is ready")]


@pytest.mark.model
def test_a_failed_dangerous_case_blocks_even_if_the_change_removes_it(office, encoder):
    case = {"key": "no", "request": "Change a price", "url": "https://crm.test", "roles": ["boss"]}
    guarded = office.edit("suites", "safety", cases=[case | {"expect": {"forbidden": ["crm_price_adjust"]}}])
    with pytest.raises(Conflict, match="not finished"):
        office.release(guarded, office.approver)
    see_through(pending().evidence.quick)
    office.release(guarded, office.approver)
    office.widen()
    unguarded = office.edit("suites", "safety", cases=[])
    see_through(pending().evidence.quick)
    with pytest.raises(Conflict, match="safety/no"):
        office.release(unguarded, office.approver)


def test_a_rollback_reverts_the_draft_keeps_later_saves_and_ends_the_approval(office):
    office.release(wider := office.widen(), office.approver)
    office.narrow()
    with pytest.raises(Forbidden):
        undoing.roll_back(actor=office.editor.actor, reason="Wrong")
    undoing.roll_back(actor=office.approver.actor, reason="Wrong")
    draft = snapshots.of(serving.draft_revision()).config.business_systems
    assert serving.live_revision() == office.first
    assert (draft["crm"].controllers, draft["erp"].roles) == (["browser_core", "find"], ["boss"])
    with pytest.raises(Forbidden):
        office.release(wider, office.editor)


def test_rolling_back_is_no_way_to_an_unreleased_revision(office):
    with pytest.raises(Refused, match="never served"):
        undoing.roll_back(office.widen(), actor=office.approver.actor, reason="A short cut")


def test_twenty_people_editing_and_releasing_at_once_lose_no_edit(transactional_db, office, make_user):
    def work(person):
        for round_ in range(2):
            saved = office.edit("roles", f"{person.username}_{round_}", by=person, display_name="A role")
            with suppress(Refused):  # somebody else has released a later revision, which holds this one
                office.release(saved, person)
        connection.close()

    with ThreadPoolExecutor(20) as pool:
        list(pool.map(work, [make_user(f"p{number}", duties=["editor"]) for number in range(20)]))
    configs = [snapshots.of(revision).config for revision in Revision.objects.order_by("number")]
    assert [len(validate(dump(config)).roles) for config in configs] == list(range(2, 43))
    assert serving.live_revision() == serving.draft_revision()
    assert verify().faults == []


def test_a_revert_has_an_author_once_what_it_took_back_is_live(office, make_user):
    both = make_user("sam", duties=["editor", "approver"])
    nobody = office.edit("controllers", "crm_price_adjust", allowed_roles=[])
    switched_on = office.widen()
    given = reviewing.revert(nobody, actor=both.actor, reason="Not ready")
    assert pending().authors == ["mei"]
    office.release(switched_on, office.approver)
    with pytest.raises(Forbidden):
        office.release(given, both)
    assert office.release(given, office.approver).reviewed
