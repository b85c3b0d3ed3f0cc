from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from bowlsight.errors import Conflict
from bowlsight.intake import inbox
from bowlsight.intake.ingest import IngestReport
from bowlsight.intake.quarantine import quarantined, retry
from bowlsight.spread import in_process
from bowlsight.vision.photos import encode
from tests.builders import Home, at, clip, drawing, empty_room, photo, side_by_side


def test_captures_become_named_visits_and_are_filed(home):
    uploads = {0: photo("Rex"), 4: photo("Rex", 5), 100: photo("Stranger"), 200: encode(empty_room())}
    uploads |= {300: encode(side_by_side("Mabel", "Rex"))}
    for seconds, data in uploads.items():
        home.upload(seconds, data)
    assert home.ingest() == IngestReport(recorded=5)
    assert home.visits()[:3] == [("Rex", 2), (None, 1), (None, 1)]
    assert sorted(home.visits()[3:]) == [("Mabel", 1), ("Rex", 1)]
    assert home.rows()[2].rejections == {"detection": 1}
    assert sorted(home.objects("captures/")) == sorted(uploads.values())
    assert not home.objects("inbox/")


def test_a_clip_is_one_visit_whatever_its_extension(home):
    home.upload(0, clip([drawing("Mabel").image] * 4 + [empty_room()] * 20))
    home.ingest()
    assert home.visits() == [("Mabel", 12)]
    assert (home.rows()[0].started_at, home.rows()[0].ended_at) == (at(0), at(2.75))


def test_bowls_have_visits_of_their_own(home):
    home.upload(0, photo("Rex"))
    home.upload(1, photo("Rex"), "home/porch")
    home.ingest()
    assert [visit.bowl for visit in home.rows()] == ["kitchen", "porch"]


def test_a_late_frame_joins_two_visits_under_the_first_id(home):
    home.upload(0, photo("Rex"))
    home.upload(50, photo("Rex", 5))
    home.ingest()
    first, _ = home.rows()
    home.upload(25, photo("Rex", 6))
    home.ingest()
    assert [(visit.id, visit.frames) for visit in home.rows()] == [(first.id, 3)]


def test_a_repeated_upload_counts_once(home):
    for expected in (IngestReport(recorded=1), IngestReport(repeated=1)):
        home.upload(0, photo("Rex"))
        assert home.ingest() == expected
    assert home.visits() == [("Rex", 1)]


def test_two_runs_at_once_double_nothing(home):
    for number in range(6):
        home.upload(number * 3, photo("Rex", 4 + number % 3))
    with ThreadPoolExecutor(2) as threads:
        reports = list(threads.map(lambda _: home.ingest(), range(2)))
    assert sum(report.recorded for report in reports) == 6
    assert home.visits() == [("Rex", 6)]


def test_a_key_overwritten_mid_run_is_kept_for_the_next(home):
    def overwriting(start, items):
        results = list(in_process(start, items))
        home.upload(0, photo("Mabel"))
        return results

    home.upload(0, photo("Rex"))
    home.ingest(overwriting)
    assert home.objects("inbox/") == [photo("Mabel")]
    home.ingest()
    assert sorted(home.visits()) == [("Mabel", 1), ("Rex", 1)]


@pytest.mark.parametrize("operation", ["put", "delete_many"])
def test_an_outage_loses_and_doubles_nothing(home, monkeypatch, operation):
    def fail(*_):
        raise OSError("the disk is away")

    home.upload(0, photo("Rex"))
    with monkeypatch.context() as patch:
        patch.setattr(home.fleet.storage, operation, fail)
        assert home.ingest() == IngestReport(deferred=1)
    home.ingest()
    assert home.visits() == [("Rex", 1)]
    assert not home.objects("inbox/") + home.objects("quarantine/")


@pytest.mark.parametrize(
    ("place", "data", "reason"),
    [
        pytest.param("home/kitchen", photo("Rex")[:900], b"damaged", id="corrupt"),
        pytest.param("nobody/kitchen", photo("Rex"), b"no household nobody", id="no household"),
        pytest.param("home", photo("Rex"), b"should be inbox/", id="no bowl"),
    ],
)
def test_a_bad_upload_is_kept_with_its_reason_and_stops_no_other(home, place, data, reason):
    home.upload(0, data, place)
    home.upload(9, photo("Mabel"))
    assert home.ingest() == IngestReport(recorded=1, quarantined=1)
    why, kept = home.objects("quarantine/")
    assert reason in why
    assert kept == data
    assert not home.objects("inbox/")


def test_a_quarantined_upload_can_be_retried_and_keeps_its_time(home):
    storage = home.fleet.storage
    home.upload(0, photo("Rex"), "later/kitchen"), storage.put("inbox/later/porch/feeding.jpg", photo("Rex", 5))
    home.ingest()
    timed, untimed = quarantined(storage)
    assert (untimed.key, untimed.reason) == ("inbox/later/porch/feeding.jpg", "there is no household later")

    later = Home(home.fleet, "later", ["Rex"])
    later.upload(0, photo("Rex", 6))
    with pytest.raises(Conflict, match="in the inbox again"):
        retry(storage, timed)
    later.ingest(), retry(storage, timed), retry(storage, untimed), later.ingest()
    assert [(visit.started_at, visit.frames) for visit in later.rows()] == [(at(0), 2), (untimed.uploaded_at, 1)]
    assert not home.objects("quarantine/")


def test_a_run_is_bounded(home):
    for seconds in range(3):
        home.upload(seconds, photo("Rex"))
    assert [home.ingest(limit=2).recorded for _ in range(2)] == [2, 1]


def test_uploads_that_keep_failing_do_not_hold_up_those_behind_them(home, monkeypatch):
    def get(key, get=home.fleet.storage.get):
        if key.startswith("inbox/home/"):
            raise OSError("denied")
        return get(key)

    next_door = Home(home.fleet, "next-door", ["Rex"])
    for household, seconds in [(home, 0), (home, 1), (home, 2), (next_door, 0)]:
        household.upload(seconds, photo("Rex"))
    monkeypatch.setattr(home.fleet.storage, "get", get)
    assert home.ingest(limit=2) == IngestReport(recorded=1, deferred=3)


def test_a_file_still_being_copied_is_left_alone(home, monkeypatch):
    monkeypatch.setattr(inbox, "SETTLING", timedelta(hours=1))
    home.upload(0, photo("Rex")[:900])
    assert home.ingest() == IngestReport()
    assert home.objects("inbox/")
