import random
from datetime import UTC, datetime
from unittest.mock import patch

import pytest

from apps.audit import reading, stretches
from apps.audit.actor import REMIT
from apps.audit.log import record
from apps.audit.models import Entry, Stretch
from apps.audit.tasks import sum_up
from apps.audit.verifying import verify

WORDS = [
    "SO-1001",
    "so-1002",
    "crm_price_adjust",
    "张三",
    "张三丰的退款",
    "Straße",
    "ΟΔΟΣ",
    "100%",
    "a_b",
    "ı",
    '"x"',
    "a\u3000b",
]


@pytest.fixture
def log(db, monkeypatch):
    monkeypatch.setattr(stretches, "LENGTH", 4)
    monkeypatch.setattr(stretches, "_MOST_GAPS", 3)
    chance = random.Random(0)
    for number in range(1, 63):
        record(
            "thing.done", actor=REMIT, subject=f"thing:{number}", reason=chance.choice(WORDS), was=chance.choice(WORDS)
        )


def found(search="", **filters):
    """The same entries whether they are listed or exported."""
    listed = [entry.number for entry in reading.find(search, **filters)[0:100]]
    assert listed[::-1] == [row.number for batch in reading.find(search, **filters).batches() for row in batch]
    return listed


def test_a_search_finds_what_a_scan_finds(log):
    parts = {word[start:end] for word in WORDS for start in range(3) for end in (start + 1, start + 2, None)}
    searches = [*parts, *map(str.upper, parts), "张三 1001", "thing:7", "nothing", "%", "-"]
    scanned = {search: found(search) for search in searches}
    sum_up()
    assert Stretch.objects.count() == 15
    assert {search: found(search) for search in searches} == scanned
    assert (bool(scanned["张三"]), scanned["thing:7"]) == (True, [7])


def test_a_search_reads_only_the_stretches_that_hold_its_words_and_the_end(log):
    sum_up()
    spans = stretches.worth_reading("thing:37", None, None)
    assert [number for number in range(1, 63) if any(a <= number <= b for a, b in spans)] == [37, 38, 39, 40, 61, 62]


def test_times_are_found_even_if_the_clock_went_back(log):
    long_ago = datetime(2020, 1, 1, tzinfo=UTC)
    with patch("apps.audit.log.timezone.now", return_value=long_ago):
        record("thing.done", actor=REMIT, subject="thing:63")
    record("thing.done", actor=REMIT, subject="thing:64")
    sum_up()
    since, until = (Entry.objects.get(number=number).at for number in (7, 10))
    assert (found(since=since, until=until), found(until=long_ago)) == ([10, 9, 8, 7], [63])


def test_verify_notices_a_summary_that_hides_entries_and_deleting_it_mends_that(log):
    sum_up()
    assert verify().faults == []
    Stretch.objects.filter(number=9).update(words="thing done")
    assert [(fault.entry, fault.kind) for fault in verify().faults] == [(37, "hidden")]
    Stretch.objects.filter(number=9).delete()
    sum_up()
    assert (verify().faults, found("thing:37"), Stretch.objects.count()) == ([], [37], 15)


def test_an_action_is_found_whole_or_by_its_first_word(db):
    for action in ("write.done", "write.intended", "writer.added", "call.denied"):
        record(action, actor=REMIT, subject="thing:1")
    assert [len(found(action=name)) for name in ("write", "write.done", "writ", "call")] == [2, 1, 0, 1]


def test_the_time_filter_is_in_the_readers_zone_and_takes_a_date_alone(make_user, client):
    auditor = make_user("otto", duties=["auditor"])
    auditor.time_zone = "Asia/Shanghai"
    auditor.save()
    client.force_login(auditor, "django.contrib.auth.backends.ModelBackend")
    for hour in (15, 17):  # 23:00 on the first in Shanghai, and 01:00 on the second
        with patch("apps.audit.log.timezone.now", return_value=datetime(2020, 3, 1, hour, tzinfo=UTC)):
            record("thing.done", actor=REMIT, subject=f"thing:{hour}")

    def listed(query):
        return [entry.subject for entry in client.get(f"/admin/audit/entry/?q=thing&{query}").context["cl"].result_list]

    assert listed("at_from_0=2020-03-02") == listed("at_from_0=2020-03-02&at_from_1=00:30") == ["thing:17"]
    assert listed("at_to_0=2020-03-01") == ["thing:15"]
    page = client.get("/admin/audit/entry/?at_to_0=2020-03-01").text
    assert 'value="2020-03-01"' in page
    assert "Enter a valid time" not in page
    assert client.get("/admin/audit/entry/?at_from_0=0001-01-01").status_code == 400
    assert client.get("/admin/audit/entry/?at_from_0=Wednesday").status_code == 400


def test_the_api_pages_through_the_log_and_counts_it_on_the_last_page(log, make_user, api_as):
    api, address, pages = api_as(make_user("otto", duties=["auditor"])), "/api/v1/audit?action=thing&limit=31", []
    while address:
        pages.append(api.get(address).json())
        address = pages[-1]["next"]
    assert [page["count"] for page in pages] == [None, 62]
    assert [row["number"] for page in pages for row in page["results"]] == list(range(62, 0, -1))
    assert api.get("/api/v1/audit?offset=999").json()["count"] is None


def test_a_summary_of_the_unfinished_end_hides_nothing(log):
    long_ago = datetime(2000, 1, 1, tzinfo=UTC)
    Stretch.objects.create(number=15, earliest=long_ago, latest=long_ago, words="")
    assert found("thing:62") == [62]


def test_a_filter_that_the_list_does_not_have_is_refused(log, make_user, client):
    client.force_login(make_user("otto", duties=["auditor"]), "django.contrib.auth.backends.ModelBackend")
    for page in ("", "export.csv"):
        statuses = [client.get(f"/admin/audit/entry/{page}?{name}=thing").status_code for name in ("kind", "action")]
        assert statuses == [200, 400]
