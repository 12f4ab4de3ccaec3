import pytest

from apps.changes import gradual
from apps.changes.request import gradual_release, pending
from apps.registry import serving
from remit.errors import Conflict


def serve(office, revision, good, bad, **fault):
    for number in range(good + bad):
        office.session(revision, **(fault if number < bad else {}))


@pytest.mark.parametrize("fault", [{"answered": False}, {"error": "TIMEOUT"}])
@pytest.mark.parametrize(("good", "bad", "rolled_back"), [(10, 20, True), (25, 5, False), (0, 10, False)])
def test_only_a_clear_worsening_over_enough_sessions_rolls_back(office, fault, good, bad, rolled_back):
    office.release(new := office.widen(), office.approver, share=10)
    serve(office, office.first, 27, 3, **fault)
    serve(office, new, good, bad, **fault)
    gradual.watch()
    assert (gradual_release() is None, pending() is None) == (rolled_back, rolled_back)
    assert serving.live_revision() == office.first


def test_one_gradual_release_runs_at_a_time(office):
    office.release(new := office.widen(), office.approver, share=10)
    with pytest.raises(Conflict, match="serving 10%"):
        office.release(office.narrow(), office.approver)
    assert office.release(new, office.editor, share=50).clearance.approver == "ada"
