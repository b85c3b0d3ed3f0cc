import pytest

from bowlsight.errors import Conflict
from bowlsight.households.live import lift_rollback, roll_back, switch_release
from bowlsight.households.rebuild import count_stale
from bowlsight.release import Limits
from bowlsight.storage.releases import put_release
from tests.builders import everything_in


@pytest.fixture
def releases(fleet, starter):
    others = [starter.with_spec(limits=Limits(min_contrast=contrast)) for contrast in (1, 2)]
    return [starter.digest, *(put_release(fleet.storage, release) for release in others)]


def test_the_live_release_moves_only_from_the_one_expected_and_only_the_last_two_keep_galleries(
    fleet, home, starter, releases
):
    first, second, third = releases
    home.gallery(first), home.gallery(second), switch_release(fleet.catalog, first, second)
    with pytest.raises(Conflict):
        switch_release(fleet.catalog, first, third)
    fleet.set_up(starter)
    assert (fleet.live_release(), count_stale(fleet, first)) == (second, 0)
    switch_release(fleet.catalog, second, third)
    assert f"'{first}'" not in everything_in(fleet)


def test_a_rollback_stays_until_it_is_lifted(fleet, releases):
    first, second, _ = releases
    with pytest.raises(Conflict, match="no other release"):
        roll_back(fleet)
    switch_release(fleet.catalog, first, second)
    assert roll_back(fleet) == fleet.live_release() == first
    with pytest.raises(Conflict, match="already"):
        roll_back(fleet)
    with pytest.raises(Conflict):
        switch_release(fleet.catalog, first, second)
    lift_rollback(fleet.catalog)
    with pytest.raises(Conflict, match="no other release"):  # least of all the one that was rolled back
        roll_back(fleet)
    switch_release(fleet.catalog, first, second)


def test_there_is_no_rollback_to_damaged_files(fleet, releases):
    first, second, third = releases
    switch_release(fleet.catalog, first, second), switch_release(fleet.catalog, second, third)
    fleet.storage.put(f"releases/{second}/embedder.onnx", b"rot")
    with pytest.raises(OSError, match="damaged"):
        roll_back(fleet)
    assert fleet.live_release() == third
