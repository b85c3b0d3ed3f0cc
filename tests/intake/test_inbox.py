import pytest

from bowlsight.errors import Invalid
from bowlsight.intake.inbox import bowl_and_time
from bowlsight.storage.objects import Entry
from tests.builders import NOON, at

RECEIVED = at(3600)


def origin(key):
    return bowl_and_time(Entry(f"inbox/{key}", 1, RECEIVED))


@pytest.mark.parametrize(
    ("name", "time"),
    [
        ("20260501T120000Z.jpg", NOON),
        ("20260501T140000+0200_left_2.JPG", NOON),
        ("2026-05-01T07:00:00-05:00.mp4", NOON),
        ("2026-05-01T12:00:00.250Z", at(0.25)),
        ("1777636800.jpg", NOON),
        ("1777636800.5.jpg", at(0.5)),
        ("1777636800500_a.png", at(0.5)),
        ("feeding.mp4", RECEIVED),
        ("IMG_2041.HEIC", RECEIVED),
    ],
)
def test_capture_times(name, time):
    assert origin(f"home/kitchen/{name}") == ("kitchen", time)


@pytest.mark.parametrize(
    ("key", "cause"),
    [
        ("home/kitchen/20260501T120000.jpg", "no offset"),
        ("home/kitchen/20261301T120000Z.jpg", "not a time"),
        ("home/kitchen/00010101T000000Z.jpg", "not between"),
        ("home/20260501T120000Z.jpg", "should be inbox/"),
        ("home/back door/20260501T120000Z.jpg", "cannot name a bowl"),
    ],
)
def test_keys_that_are_refused(key, cause):
    with pytest.raises(Invalid, match=cause):
        origin(key)
