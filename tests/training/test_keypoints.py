import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from bowlsight.datasets.labelling import label
from bowlsight.datasets.schemes import DOGFLW, IBUG, Scheme, scheme_of
from bowlsight.datasets.sources import Source
from bowlsight.errors import Invalid
from bowlsight.vision.photos import encode
from tests.builders import drawing, empty_room, photo, side_by_side

NAMES = ["left_eye", "RightEye", "nose", "chin"]


def read(folder, name, text):
    skipped = []
    (folder / "a.jpg").write_bytes(photo("Rex"))
    (folder / name).write_text(text, encoding="utf-8-sig")
    scheme, examples = Source(folder, labels=folder / name).read("train", lambda _, why: skipped.append(why))
    return scheme, list(examples), skipped


def coco(keypoints=(10, 20, 2, 50, 22, 1, 30, 40, 2, 0, 0, 0), **image):
    face = {"image_id": 7, "category_id": 1, "keypoints": keypoints, "attributes": {"breed": "Beagle"}}
    images = [{"id": 7, "file_name": "a.jpg", "width": 320, "height": 240} | image]
    return json.dumps({"images": images, "categories": [{"id": 1, "keypoints": NAMES}], "annotations": [face]})


CVAT = """<annotations><image name="a.jpg" width="320" height="240"><skeleton label="face">
<points label="left_eye" points="10,20"/><points label="RightEye" occluded="1" points="50.0,22.0"/>
<points label="nose" points="30,40"/><points label="chin" outside="1" points="3,4"/>
<attribute name="breed">beagle</attribute></skeleton></image></annotations>"""


@pytest.mark.parametrize(("name", "text"), [("coco.json", coco()), ("cvat.XML", CVAT)])
def test_points_come_with_their_pairs_and_visibility(tmp_path, name, text):
    scheme, (face,), _ = read(tmp_path, name, text)
    assert (scheme.mirrored, face.occluded, face.breed, face.ears) == ([1, 0, 2, 3], [1], "beagle", "floppy")
    np.testing.assert_equal(face.landmarks, [[10, 20], [50, 22], [30, 40], [np.nan] * 2])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (coco(width=240, height=320), "labelled at 240x320"),
        (coco(file_name="../a.jpg"), "should start from"),
        (coco(file_name="b.jpg"), "No such file"),
        (coco([1, 1, 2] + [0] * 9), "too few"),
    ],
)
def test_a_face_that_cannot_be_trusted_is_skipped_with_the_cause(tmp_path, text, cause):
    _, faces, (why,) = read(tmp_path, "coco.json", text)
    assert (faces, cause in why) == ([], True)


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.json", "{", "Invalid JSON"),
        ("a.json", "{}", "not a COCO file: images"),
        ("a.json", coco([1, 2, 2]), "12 keypoint values"),
        ("a.xml", "<annotations><track/></annotations>", "CVAT for images"),
        ("a.xml", CVAT.replace("30,40", "30"), "not a CVAT file"),
        ("a.xml", '<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>', "not a CVAT file"),
    ],
)
def test_a_bad_file_is_refused(tmp_path, name, text, cause):
    with pytest.raises(Invalid, match=cause):
        read(tmp_path, name, text)


def test_predictions_go_out_as_coco_and_come_back_as_a_data_set(tmp_path, pipeline):
    (tmp_path / "two [é].jpg").write_bytes(encode(side_by_side("Rex", "Mabel")))
    (tmp_path / "room.jpg").write_bytes(encode(empty_room()))
    (tmp_path / "a.jpg").write_bytes(photo("Rex"))
    written = label(tmp_path, pipeline, None, print)
    scheme, faces, skipped = read(tmp_path, "coco.json", written)
    assert (scheme, skipped, len(json.loads(written)["images"])) == (DOGFLW, [], 3)
    assert [face.one_of_several for face in faces] == [False, True, True]
    assert np.abs(faces[0].landmarks - drawing("Rex").landmarks).mean() < 3


def test_numbered_points_are_known_by_their_count():
    assert [scheme_of([str(n + 1) for n in range(count)]) for count in (46, 68)] == [DOGFLW, IBUG]
    assert [point for point, twin in enumerate(IBUG.mirrored) if point == twin] == [
        8,
        27,
        28,
        29,
        30,
        33,
        51,
        57,
        62,
        66,
    ]
    assert scheme_of(["1", "2", "3"]).pairs is scheme_of(["left ear", "right ear", "left eye"]).pairs is None
    with pytest.raises(ValidationError, match="from 0 to 0"):
        Scheme(points=["nose"], pairs=[(0, 1)])


@given(st.lists(st.sampled_from(["left", "Right", "eye", "_", " ", "2"]), min_size=1, max_size=3).map("".join).map(
    lambda name: [name, name.replace("left", "right"), "nose"]))  # fmt: skip
def test_mirroring_twice_changes_nothing(names):
    twins = scheme_of(names).mirrored
    assert [twins[twin] for twin in twins] == [0, 1, 2]
