import numpy as np
import pytest

from bowlsight.errors import Conflict, Invalid
from bowlsight.households.galleries import any_stale, gallery_for, rebuild
from bowlsight.households.pets import add_pet, enrol
from bowlsight.release import Limits, Thresholds
from bowlsight.spread import in_process
from bowlsight.storage.releases import put_release
from bowlsight.vision.photos import encode
from tests.builders import empty_room, move_in, photo, side_by_side


@pytest.fixture
def next_release(fleet, starter):
    return put_release(fleet.storage, starter.with_spec(thresholds=Thresholds(similarity=0.9)))


def test_an_enrolment_counts_at_once(fleet):
    pets, live = move_in(fleet, dogs=["Rex"]), fleet.live_release()
    assert set(gallery_for(fleet, "home", live).means) == {pets["Rex"]}
    mabel = add_pet(fleet.catalog, "home", "Mabel").id
    enrol(fleet, "home", mabel, photo("Mabel"))
    assert set(gallery_for(fleet, "home", live).means) == {pets["Rex"], mabel}


def test_a_photo_is_enrolled_once_and_for_one_pet(fleet):
    pets = move_in(fleet)
    assert enrol(fleet, "home", pets["Rex"], photo("Rex")) == enrol(fleet, "home", pets["Rex"], photo("Rex"))
    with pytest.raises(Invalid, match="already enrolled for Rex"):
        enrol(fleet, "home", pets["Mabel"], photo("Rex"))


def test_a_refused_photo_gets_a_reason_and_is_not_kept(fleet):
    rex = move_in(fleet, dogs=["Rex"])["Rex"]
    before = list(fleet.storage.list("photos/"))
    for image, reason in [(empty_room(), "no dog's face"), (side_by_side("Rex", "Mabel"), "more than one dog")]:
        with pytest.raises(Invalid, match=reason):
            enrol(fleet, "home", rex, encode(image))
    assert list(fleet.storage.list("photos/")) == before


def test_only_changed_households_are_rebuilt(fleet):
    pets, _, live = move_in(fleet), move_in(fleet, "next-door"), fleet.live_release()
    assert rebuild(fleet, live, in_process).rebuilt == 2
    assert not any_stale(fleet, live)
    enrol(fleet, "home", pets["Rex"], photo("Rex"))
    assert rebuild(fleet, live, in_process).rebuilt == 1


def test_a_new_release_gets_its_embeddings_when_first_asked(fleet, next_release):
    rex = move_in(fleet)["Rex"]
    old, new = (gallery_for(fleet, "home", release) for release in (fleet.live_release(), next_release))
    assert np.allclose(new.means[rex], old.means[rex], atol=1e-5)


def test_pets_that_a_release_cannot_see_stay_in_the_gallery(fleet, starter):
    pets = move_in(fleet)
    blind = starter.with_spec(limits=Limits(min_score=1.1))
    assert set(gallery_for(fleet, "home", put_release(fleet.storage, blind)).unseen) == set(pets.values())


def test_one_household_fails_alone(fleet, next_release):
    move_in(fleet, "broken"), move_in(fleet, "whole")
    fleet.storage.put(next(fleet.storage.list("photos/broken/")).key, b"rot")
    report = rebuild(fleet, next_release, in_process)
    assert (report.rebuilt, list(report.failed)) == (1, ["broken"])


def test_the_live_release_moves_only_from_the_one_expected_and_survives_a_set_up(fleet, starter, next_release):
    fleet.switch_release(starter.digest, next_release)
    with pytest.raises(Conflict):
        fleet.switch_release(starter.digest, "another")
    fleet.set_up(starter)
    assert fleet.live_pipeline().release.digest == next_release
