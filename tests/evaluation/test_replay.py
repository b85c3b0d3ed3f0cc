import pytest

from bowlsight.evaluation.replay import Replay, replay
from bowlsight.households.corrections import Author, adopt, correct
from bowlsight.registry.gate import judge_replay
from bowlsight.release import Limits, Thresholds
from bowlsight.spread import in_process
from bowlsight.storage.releases import put_release
from tests.builders import photo

OWNER = Author("key")


def replayed(fleet, starter, **changes):
    new = put_release(fleet.storage, starter.with_spec(**changes))
    return replay(fleet, Replay(new=new, old=starter.digest), in_process)


def test_a_release_that_does_worse_on_confirmed_visits_is_stopped(fleet, home, starter):
    for dog, pet in (home.pets | {"Stranger": None}).items():
        correct(fleet, home.id, home.see_now(photo(dog), bowl=dog), pet, OWNER)
    home.see_now(photo("Rex", 5), "unreviewed")
    for changes, reason in [
        ({"limits": Limits(min_contrast=2)}, "no worse"),
        ({"limits": Limits(min_score=1.1)}, "right 0.000 against 1.000"),
        ({"thresholds": Thresholds(similarity=-1, margin=0)}, "wrong 0.333 against 0.000"),
    ]:
        report = replayed(fleet, starter, **changes)
        assert (report.visits, reason in judge_replay(report.differences).reason) == (3, True)


def test_a_visit_does_not_meet_its_own_photos(fleet, home, starter):
    adopt(fleet, home.id, "Scout", [home.see_now(photo("Scout"))], OWNER)
    right, _ = replayed(fleet, starter).differences
    assert right.old == pytest.approx(0)
