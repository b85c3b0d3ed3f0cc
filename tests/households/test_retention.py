from datetime import timedelta

from bowlsight.households import retention
from bowlsight.households.corrections import Author, correct
from bowlsight.households.retention import expire
from tests.builders import ENROLLED, NOON, at, everything_in, photo

DAY = timedelta(days=1)


def test_old_visits_go_with_their_captures_and_what_they_taught_stays(fleet, home, monkeypatch):
    monkeypatch.setattr(retention, "VISITS_PER_COMMIT", 1)
    old, _ = home.see(0, photo("Rex")), home.see(100, photo("Mabel"))
    correct(fleet, home.id, old, home.pets["Rex"], Author("key", "Anna"))
    home.see(2 * DAY.total_seconds(), photo("Rex", 5))
    home.upload(200, photo("Mabel", 5)), home.ingest()  # its bowl's clock is wrong, or it came late

    assert [expire(fleet, NOON + DAY) for _ in range(2)] == [2, 0]
    assert [visit.started_at for visit in home.rows()] == [at(200), NOON + 2 * DAY]
    assert home.objects("captures/") == [photo("Mabel", 5), photo("Rex", 5)]
    assert len(home.objects("photos/")) == 2 * ENROLLED + 1
    assert "Anna" not in everything_in(fleet)
