import numpy as np
import pytest

from bowlsight.errors import Conflict
from bowlsight.households import confirmed
from bowlsight.households.corrections import Author, adopt, correct, undo
from bowlsight.households.history import account_of
from bowlsight.households.photos import list_photos
from bowlsight.households.strangers import unknown_dogs
from bowlsight.vision.photos import encode
from tests.builders import ENROLLED, Home, at, clip, drawing, empty_room, night_photo, photo, side_by_side

ANNA = Author("a-key", "Anna")


def albums(home):
    return {dog: len(list_photos(home.fleet.catalog, home.id, pet)) - ENROLLED for dog, pet in home.pets.items()}


def test_a_correction_feeds_the_gallery_and_a_second_pulls_the_photo_out(fleet, home):
    visit, before = home.see(0, photo("Rex")), home.gallery().means
    assert albums(home) == {"Mabel": 0, "Rex": 0}  # its own guesses teach it nothing

    correct(fleet, home.id, visit, home.pets["Mabel"], ANNA)
    assert (home.visits(), home.rows()[0].review, albums(home)) == ([("Mabel", 1)], "corrected", {"Mabel": 1, "Rex": 0})
    correct(fleet, home.id, visit, home.pets["Rex"], Author("another"))
    assert (home.visits(), home.rows()[0].review, albums(home)) == ([("Rex", 1)], "confirmed", {"Mabel": 0, "Rex": 1})
    assert not np.allclose(home.gallery().means[home.pets["Rex"]], before[home.pets["Rex"]])

    undo(fleet, home.id, visit, ANNA)
    assert (home.visits(), albums(home)) == ([("Mabel", 1)], {"Mabel": 1, "Rex": 0})
    undo(fleet, home.id, visit, ANNA)
    assert (home.visits(), home.rows()[0].review, len(home.objects("photos/"))) == ([("Rex", 1)], None, 2 * ENROLLED)
    np.testing.assert_equal(home.gallery().means, before)
    with pytest.raises(Conflict, match="no correction"):
        undo(fleet, home.id, visit, ANNA)
    record = [(c.made_with, c.made_by, c.undone_with) for c in account_of(fleet.catalog, home.id, visit).corrections]
    assert record == [("a-key", "Anna", "a-key"), ("another", None, "a-key")]


def test_a_correction_survives_late_frames_and_keeps_its_visit_apart(fleet, home):
    first, second = home.see(0, photo("Rex")), home.see(50, photo("Rex", 5))
    correct(fleet, home.id, first, None, ANNA)
    correct(fleet, home.id, second, home.pets["Rex"], ANNA)
    home.see(25, photo("Rex", 6))
    assert [(v.id, v.doubt, v.frames) for v in home.rows()] == [(first, "not_ours", 2), (second, None, 1)]


def test_a_pet_is_only_one_of_two_dogs_in_a_frame(fleet, home):
    home.see(0, encode(side_by_side("Rex", "Mabel")))
    rex, mabel = sorted(home.rows(), key=lambda visit: visit.pet != home.pets["Rex"])
    correct(fleet, home.id, mabel.id, rex.pet, ANNA)
    assert {v.id: v.pet for v in home.rows()} == {mabel.id: rex.pet, rex.id: None}
    with pytest.raises(Conflict, match="same frames"):
        correct(fleet, home.id, rex.id, rex.pet, ANNA)


def test_clips_and_night_frames_give_photos_and_blind_frames_none(fleet, home):
    captures = [
        clip([drawing("Rex", n).image for n in (4, 4, 4, 4, 5, 5, 5, 5)]),
        night_photo("Rex"),
        encode(empty_room()),
    ]
    for minute, data in enumerate(captures):
        correct(fleet, home.id, home.see(60 * minute, data), home.pets["Rex"], ANNA)
    learned = [found.night for found in list_photos(fleet.catalog, home.id, home.pets["Rex"]) if found.sighting]
    assert (learned, [name for name, _ in home.visits()]) == ([True, False, False], ["Rex"] * 3)


def test_the_oldest_confirmed_photos_make_way(fleet, home, monkeypatch):
    monkeypatch.setattr(confirmed, "KEPT_PER_LIGHT", 2)
    for minute, data in enumerate([night_photo("Rex"), photo("Rex", 4), photo("Rex", 5), photo("Rex", 6)]):
        correct(fleet, home.id, home.see(60 * minute, data), home.pets["Rex"], ANNA)
    learned = [found.taken_at for found in list_photos(fleet.catalog, home.id, home.pets["Rex"]) if found.sighting]
    assert (learned, len(home.objects("photos/"))) == ([at(180), at(120), at(0)], 2 * ENROLLED + 3)


def test_a_new_dog_is_enrolled_from_its_own_visits(fleet):
    home, dogs = Home(fleet, dogs=[]), ["Rex", "Mabel", "Rex", "Rex"]
    visits = [home.see(60 * minute, photo(dog, minute)) for minute, dog in enumerate(dogs)]
    rex, mabel = ([visit.id for visit in group] for group in unknown_dogs(fleet, home.id))
    assert (rex, mabel) == ([visits[3], visits[2], visits[0]], [visits[1]])
    adopt(fleet, home.id, "Rex", rex, ANNA)
    home.see(600, photo("Rex", 6))
    assert [name for name, _ in home.visits()] == ["Rex", None, "Rex", "Rex", "Rex"]
