import numpy as np
import pytest

from bowlsight.identity.album import PHOTOS_PER_LIGHT, Portrait, choose
from bowlsight.identity.gallery import Gallery
from bowlsight.release import Thresholds
from bowlsight.vision.geometry import unit

THRESHOLDS = Thresholds(similarity=0.5, margin=0.1)
PETS = {"Mabel": [np.array([1.0, 0, 0])], "Rex": [np.array([0, 1.0, 0])]}


def names(faces, pets=PETS):
    embeddings = [face and unit(np.array(face, float)) for face in faces]
    return [match.pet for match in Gallery.of(pets).name_embeddings(embeddings, THRESHOLDS)]


@pytest.mark.parametrize(
    ("faces", "expected"),
    [
        pytest.param([(9, 1, 1)], ["Mabel"], id="a clear match"),
        pytest.param([(4, 0, 9)], [None], id="a stranger"),
        pytest.param([(10, 9, 0)], [None], id="a close call"),
        pytest.param([None], [None], id="a rejected face"),
        pytest.param([(0, 1, 0), (1, 0, 0)], ["Rex", "Mabel"], id="two pets"),
        pytest.param([(1, 0, 1), (1, 0, 0)], [None, "Mabel"], id="the better of two claims"),
        pytest.param([(9, 0, 1), (9, 0, 2)], [None, None], id="two claims alike"),
    ],
)
def test_naming(faces, expected):
    assert names(faces) == expected


def test_a_pet_that_cannot_be_compared_stops_its_look_alike_from_winning():
    assert names([(1, 0, 0)], PETS | {"Twin": []}) == [None]


def test_an_empty_gallery_names_nobody():
    assert names([(1, 0, 0)], {}) == [None]


def test_more_photos_bring_a_pet_no_nearer_to_a_stranger():
    rng = np.random.default_rng(0)
    breed, pet, stranger = unit(rng.normal(size=(3, 2000)))
    album = unit(breed + pet + unit(rng.normal(size=(24, 2000))))
    face, plain = unit(breed + stranger), Thresholds(discount_large_albums=False)
    few, many = (Gallery.of({"Rex": album[:photos]}) for photos in (3, 24))
    assert many.match(face, THRESHOLDS).similarity == pytest.approx(few.match(face, THRESHOLDS).similarity, abs=0.012)
    assert many.match(face, plain).similarity > few.match(face, plain).similarity + 0.02


def test_an_album_keeps_its_latest_day_and_night_photos_and_drops_another_dog():
    own = [Portrait(unit(np.array([10.0, number / 10, 0])), night=number < 2) for number in range(20)]
    intruder = Portrait(np.array([0, 0, 1.0]), night=False)
    assert np.array_equal(
        choose([*own, intruder], THRESHOLDS), [p.embedding for p in own[-PHOTOS_PER_LIGHT:] + own[:2]]
    )
    assert len(choose([own[0], intruder], THRESHOLDS)) == 2  # no telling which of two is the odd one
