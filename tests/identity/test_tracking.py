from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bowlsight.identity import visits as judging
from bowlsight.identity.gallery import Gallery
from bowlsight.identity.sightings import Label, Look, Sighting
from bowlsight.identity.tracking import track
from bowlsight.release import Thresholds
from bowlsight.vision.geometry import unit
from tests.builders import at

PETS = Gallery({"Mabel": np.eye(7)[0], "Rex": np.eye(7)[1]})
FACES = {
    "M": (0.8, 0, 0.6, 0, 0, 0, 0), "m": (0.4, 0, 0.92, 0, 0, 0, 0),
    "R": (0, 0.8, 0, 0.6, 0, 0, 0), "r": (0, 0.4, 0, 0.92, 0, 0, 0), "d": (0, 0.1, 0, 0, 0, 0, 1),
    "s": (0, 0.3, 0, 0, 0.95, 0, 0), "S": (0, 0.6, 0, 0, 0.8, 0, 0), "t": (0, 0, 0, 0, 0, 1, 0),
}  # fmt: skip


def sighting(seconds, code, place=0, release="one"):
    """M and R are named, and m and r the same dogs unnamed. d is a dim face, head down, that passed the gates.

    s and t are strangers, and S is s in a frame that passes for Rex. x is gated, and a dot is no face.
    """
    box, look = None if code == "." else np.array([0, 0, 9, 9]) + 20 * place, None
    if code in FACES:
        face = unit(np.array(FACES[code]))
        look = Look(face, 0.3 if code == "d" else 0.9, release, 0.5, 0.05, PETS.match(face, Thresholds()))
    return Sighting(f"{seconds}-{place}", "clip" if seconds < 1 else str(seconds), at(seconds), box, look)


def frames(story, every=5):
    return [
        sighting(n * every, code, place) for n, frame in enumerate(story.split()) for place, code in enumerate(frame)
    ]


def visits(sightings):
    return [(stay.pet, len(stay.track.sightings)) for stay in judging.visits(sightings)]


@pytest.mark.parametrize(
    ("story", "expected"),
    [
        pytest.param(". . R . . . . . . . . .", [("Rex", 12)], id="one good look names a head-down meal"),
        pytest.param(". . .", [(None, 3)], id="no usable face still shows"),
        pytest.param("r R r", [("Rex", 3)], id="weak frames join their dog"),
        pytest.param("d d d R" + " d" * 20, [("Rex", 24)], id="dim faces do not outvote one good look"),
        pytest.param("s S s", [(None, 3)], id="one lucky frame does not name a stranger"),
        pytest.param("R Rd", [("Rex", 2), (None, 1)], id="a dim face beside a pet is another dog"),
        pytest.param("R R . M M .", [("Rex", 3), ("Mabel", 3)], id="one dog replaces another"),
        pytest.param("R R s s", [("Rex", 2), (None, 2)], id="a stranger follows a pet"),
        pytest.param("s t", [(None, 1), (None, 1)], id="two strangers"),
        pytest.param("RM MR RM", [("Rex", 3), ("Mabel", 3)], id="two dogs at once"),
        pytest.param("R M R", [("Rex", 2), ("Mabel", 1)], id="a dog comes back"),
        pytest.param("R RM M . .", [("Rex", 2), ("Mabel", 4)], id="blind frames go to the dog seen last"),
    ],
)
def test_stories(story, expected):
    assert visits(frames(story)) == expected


@pytest.mark.parametrize(("every", "count"), [(30, 1), (31, 2)])
def test_a_gap_ends_a_visit(every, count):
    assert len(track(frames("R R", every))) == count


def test_a_camera_that_never_stops_does_not_make_one_endless_meal():
    assert visits(frames("R" + " ." * 30, every=30)) == [("Rex", 21), (None, 10)]


def test_a_dog_that_sleeps_in_view_makes_a_visit_every_half_hour():
    assert visits(frames("R " * 70, every=30)) == [("Rex", 61), ("Rex", 9)]


@pytest.mark.parametrize(
    ("story", "said", "expected"),
    [
        pytest.param("R R R", {0: "Mabel"}, [("Mabel", None)], id="frames that come after a correction share it"),
        pytest.param("R R", {1: None}, [(None, "not_ours")], id="not ours"),
        pytest.param("s s s", {0: "Rex", 2: "Mabel"}, [("Rex", None), ("Mabel", None)], id="told apart, kept apart"),
        pytest.param(". . .", {0: "Rex", 2: None}, [("Rex", None), (None, "not_ours")], id="so with no faces"),
        pytest.param("Rt", {1: "Rex"}, [(None, "pet_seen_beside"), ("Rex", None)], id="one Rex in a frame"),
        pytest.param("s S s", {}, [(None, "outvoted")], id="outvoted"),
        pytest.param("x .", {}, [(None, "no_usable_face")], id="no face"),
        pytest.param("t", {}, [(None, "below_threshold")], id="a stranger"),
    ],
)
def test_the_owners_word_and_the_reasons_for_no_name(story, said, expected):
    sightings = frames(story)
    for index, pet in said.items():
        sightings[index] = replace(sightings[index], label=Label(at(index), str(index), pet))
    assert [(stay.pet, stay.doubt) for stay in judging.visits(sightings)] == expected


def test_in_a_clip_a_face_that_stays_in_place_is_the_same_dog_unless_names_conflict():
    assert visits(frames("R s R", every=0.25)) == [("Rex", 3)]
    assert visits(frames("R x x x s", every=0.24)) == [("Rex", 5)]
    assert visits(frames("R . . . s", every=0.24)) == [("Rex", 4), (None, 1)]
    assert visits(frames("RM xx xx", every=0.25)) == [("Rex", 3), ("Mabel", 3)]
    assert visits(frames("R M", every=0.25)) == [("Rex", 1), ("Mabel", 1)]
    assert visits([sighting(1, "R"), sighting(1.25, "s")]) == [("Rex", 1), (None, 1)]  # two photos, and no clip


def test_embeddings_of_two_releases_never_meet():
    assert len(track([sighting(0, "s"), sighting(5, "s", release="two")])) == 2
    assert len(track([sighting(0, "R"), sighting(5, "R", release="two")])) == 1


@given(st.dictionaries(st.integers(0, 200), st.sampled_from([*"MRmrsx.", "MR", "Rs", "M."])), st.randoms())
def test_any_order_gives_the_same_visits_and_none_holds_two_names(story, random):
    sightings = [sighting(time, code, place) for time, frame in story.items() for place, code in enumerate(frame)]
    tracks = track(sightings)
    ids = [[seen.id for seen in stay.sightings] for stay in tracks]
    assert sorted(member for members in ids for member in members) == sorted(seen.id for seen in sightings)
    assert all(len({seen.look.match.pet for seen in stay.sightings if seen.look} - {None}) <= 1 for stay in tracks)
    random.shuffle(sightings)
    assert [[seen.id for seen in stay.sightings] for stay in track(sightings)] == ids
