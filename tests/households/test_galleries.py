import numpy as np
import pytest

from bowlsight.errors import Invalid
from bowlsight.households import photos
from bowlsight.households.pets import add_pet
from bowlsight.households.photos import enrol, list_photos, remove_photo
from bowlsight.households.rebuild import GalleryReport, count_stale, rebuild, rejected_albums
from bowlsight.release import Limits
from bowlsight.spread import in_process
from bowlsight.storage.releases import put_release
from bowlsight.vision.photos import encode
from tests.builders import ENROLLED, Home, empty_room, photo, side_by_side


@pytest.fixture
def next_release(fleet, starter):
    return put_release(fleet.storage, starter.with_spec(limits=Limits(min_contrast=2)))


def test_an_enrolment_counts_at_once_and_in_one_household(fleet):
    home, next_door = Home(fleet, dogs=["Rex"]), Home(fleet, "next-door", ["Rex"])
    assert set(home.gallery().means) == {home.pets["Rex"]}
    theirs, mabel = next_door.gallery().means, add_pet(fleet.catalog, home.id, "Mabel").id
    enrol(fleet, home.id, mabel, photo("Mabel"))
    assert count_stale(fleet, fleet.live_release()) == 1
    assert set(home.gallery().means) == {home.pets["Rex"], mabel}
    np.testing.assert_equal(next_door.gallery().means, theirs)


def test_a_photo_is_enrolled_once_and_for_one_pet(fleet, home):
    first, again = (enrol(fleet, home.id, home.pets["Rex"], photo("Rex")) for _ in range(2))
    assert first == again
    with pytest.raises(Invalid, match="already enrolled for Rex"):
        enrol(fleet, home.id, home.pets["Mabel"], photo("Rex"))
    assert home.objects("photos/").count(photo("Rex")) == 1


def test_a_refused_photo_gets_a_reason_and_is_not_kept(fleet, home, monkeypatch):
    monkeypatch.setattr(photos, "MAX_ENROLLED", ENROLLED)
    before = home.objects("photos/")
    for data, reason in [
        (encode(empty_room()), "no dog's face"),
        (encode(side_by_side("Rex", "Mabel")), "more than one dog"),
        (photo("Rex"), "remove an old one"),
    ]:
        with pytest.raises(Invalid, match=reason):
            enrol(fleet, home.id, home.pets["Rex"], data)
    assert home.objects("photos/") == before


def test_a_housemates_photo_is_warned_of_and_can_be_removed(fleet, home):
    rex, before = home.pets["Rex"], home.gallery().means
    mistake = enrol(fleet, home.id, rex, photo("Mabel"))
    assert mistake.warnings == ["this looks like Mabel"]
    remove_photo(fleet, home.id, rex, mistake.id)
    assert len(list_photos(fleet.catalog, home.id, rex)) == ENROLLED
    assert photo("Mabel") not in home.objects("photos/")
    np.testing.assert_equal(home.gallery().means, before)


def test_only_changed_households_are_rebuilt(fleet, home):
    _, live = Home(fleet, "next-door", ["Rex"]), fleet.live_release()
    assert rebuild(fleet, live, in_process).rebuilt == 2
    assert not count_stale(fleet, live)
    enrol(fleet, home.id, home.pets["Rex"], photo("Rex"))
    assert rebuild(fleet, live, in_process) == GalleryReport(rebuilt=1, embedded=0)


def test_a_new_release_gets_its_embeddings_when_first_asked(home, next_release):
    rex = home.pets["Rex"]
    assert np.allclose(home.gallery(next_release).means[rex], home.gallery().means[rex], atol=1e-5)


def test_no_pet_is_forgotten_by_a_release_that_cannot_find_its_face_and_the_report_says_so(fleet, home, starter):
    blind = put_release(fleet.storage, starter.with_spec(limits=Limits(min_score=1.1)))
    before, after = home.gallery().directions, home.gallery(blind).directions
    assert all(before[pet] @ after[pet] > 0.9 for pet in home.pets.values())
    report = {(album.pet, album.rejected, album.photos) for album in rejected_albums(fleet.catalog, blind)}
    assert report == {(pet, ENROLLED, ENROLLED) for pet in home.pets.values()}
    assert rejected_albums(fleet.catalog, starter.digest) == []


def test_a_pet_whose_photos_have_rotted_keeps_its_housemate_from_winning_unopposed(fleet, home, next_release):
    for entry in fleet.storage.list(f"photos/{home.id}/{home.pets['Rex']}/"):
        fleet.storage.put(entry.key, b"rot")
    assert home.gallery(next_release).unseen == [home.pets["Rex"]]


def test_one_household_fails_alone(fleet, home, next_release, monkeypatch):
    def get(key, get=fleet.storage.get):
        if broken.id in key:
            raise OSError("denied")
        return get(key)

    broken = Home(fleet, "broken", ["Rex"])
    monkeypatch.setattr(fleet.storage, "get", get)
    report = rebuild(fleet, next_release, in_process)
    assert (report.rebuilt, report.embedded, report.failed) == (1, 2 * ENROLLED, {broken.id: "denied"})
