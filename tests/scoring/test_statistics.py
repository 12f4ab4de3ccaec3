import random
from datetime import UTC, datetime, time

import pytest
from scipy import stats

from remit.scoring.culprits import find_culprit
from remit.scoring.statistics import paired_interval, rate_interval
from remit.scoring.weekly import slots_between


@pytest.mark.parametrize("count", [3, 4, 10, 57, 200, 5000])
def test_the_paired_interval_is_scipys(count):
    chance = random.Random(count)
    before, after = ([chance.choice([0, 0.2, 0.6, 1]) for _ in range(count)] for _ in range(2))
    assert paired_interval(before, after) == pytest.approx(tuple(stats.ttest_rel(after, before).confidence_interval()))


def test_two_pairs_give_no_interval_and_three_do():
    assert paired_interval([1, 1], [0, 0]) is None
    assert paired_interval([1, 1, 1], [0, 0, 0]) == (-1, -1)


@pytest.mark.parametrize(("successes", "count"), [(0, 1), (1, 1), (0, 20), (7, 20), (20, 20), (187, 200)])
def test_the_interval_of_a_rate_is_scipys(successes, count):
    expected = stats.binomtest(successes, count).proportion_ci(method="wilson")
    assert rate_interval(successes, count) == pytest.approx(tuple(expected), abs=1e-12)


def test_chance_alone_is_called_a_fall_about_one_time_in_forty():
    chance = random.Random(1)
    trials = [[[float(chance.random() < 0.9) for _ in range(100)] for _ in range(2)] for _ in range(600)]
    assert 0.005 < sum(paired_interval(*sides)[1] < 0 for sides in trials) / 600 < 0.05


@pytest.mark.parametrize("culprit", [1, 2, 7, 13])
def test_the_change_that_broke_a_case_is_found_in_a_few_reruns(culprit):
    tried = []
    assert find_culprit(13, lambda made: tried.append(made) or ("failed" if made >= culprit else "passed")) == culprit
    assert len(tried) <= 6


def test_no_change_is_blamed_for_a_case_that_always_fails_never_fails_or_errs():
    assert find_culprit(5, lambda made: "failed") == "outside"
    assert find_culprit(5, lambda made: "passed") == "flaky"
    assert find_culprit(5, lambda made: {0: "passed", 5: "failed"}.get(made, "error")) == "error"


def test_a_weekly_slot_keeps_to_the_local_clock_across_summer_time():
    start, end = datetime(2027, 3, 20, tzinfo=UTC), datetime(2027, 4, 1, tzinfo=UTC)
    slots = slots_between(start, end, weekday=0, at=time(7), zone="Europe/Berlin")
    assert slots == [datetime(2027, 3, 22, 6, tzinfo=UTC), datetime(2027, 3, 29, 5, tzinfo=UTC)]
