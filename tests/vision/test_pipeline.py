import cv2
import numpy as np
import pytest

from bowlsight.release import Limits
from bowlsight.simulation.dogs import CAST, DrawnDog, Pose, room
from bowlsight.vision import scheme, search
from bowlsight.vision.align import CROP_SIZE
from bowlsight.vision.face import Stage
from bowlsight.vision.gates import has_structure
from bowlsight.vision.geometry import move
from bowlsight.vision.pipeline import Pipeline
from tests.builders import drawing, empty_room, side_by_side

REX = drawing("Rex")


@pytest.mark.parametrize("scale", [1, 6])
def test_landmarks_come_in_the_pixels_of_the_photo(pipeline, scale):
    findings = pipeline.run(cv2.resize(REX.image, None, fx=scale, fy=scale))
    (face,) = findings.faces
    eye_distance = np.linalg.norm(np.subtract(*REX.landmarks[scheme.OUTER_EYE_CORNERS]))
    assert findings.rejected is None
    assert np.linalg.norm(face.landmarks / scale - REX.landmarks, axis=1).mean() < 0.1 * eye_distance
    assert np.linalg.norm(face.embedding) == pytest.approx(1, abs=1e-4)


def test_the_crop_puts_eyes_and_nose_on_the_template(pipeline, starter):
    (face,) = pipeline.run(REX.image).faces
    assert np.allclose(
        scheme.eyes_and_nose(move(REX.landmarks, face.to_crop)) / CROP_SIZE, starter.spec.template, atol=0.06
    )


def test_every_face_is_found_and_neither_is_the_portrait(pipeline):
    findings = pipeline.run(side_by_side("Mabel", "Rex"))
    assert sorted(face.landmarks[:, 0].mean() < 320 for face in findings.faces if not face.rejected) == [False, True]
    assert findings.portrait() is None


@pytest.mark.parametrize(
    ("image", "stage"),
    [
        pytest.param(REX.image // 50, Stage.QUALITY, id="dark"),
        pytest.param(np.full_like(REX.image, 255), Stage.QUALITY, id="burnt out"),
        pytest.param(cv2.GaussianBlur(REX.image, (0, 0), 9), Stage.QUALITY, id="blurred"),
        pytest.param(REX.image[:1, :1], Stage.QUALITY, id="one pixel"),
        pytest.param(empty_room(), Stage.DETECTION, id="no dog"),
    ],
)
def test_a_useless_frame_names_its_stage(pipeline, image, stage):
    assert pipeline.run(image).rejected == stage


def scene(*dogs):
    """A 720p frame. Each dog is a name, how far across it is, and the share of the height that its face takes."""
    image = room(np.random.default_rng(0), 1280, 720)
    for name, across, size in dogs:
        image = DrawnDog(CAST[name]).draw(image, Pose(centre=(across, 0.5), size=size)).image
    return image


@pytest.mark.parametrize(
    ("dogs", "closely"),
    [
        pytest.param([("Rex", 0.5, 0.7)], False, id="at the bowl"),
        pytest.param([("Rex", 0.5, 0.2)], True, id="far off"),
        pytest.param([("Rex", 0.3, 0.7), ("Mabel", 0.8, 0.2)], True, id="one of each"),
    ],
)
def test_only_a_doubtful_frame_gets_a_close_look_and_no_face_is_lost(pipeline, monkeypatch, dogs, closely):
    looks, glance = [], search.glance
    monkeypatch.setattr(search, "glance", lambda frame, most: looks.append(most) or glance(frame, most))
    places = sorted(face.landmarks[:, 0].mean() / 1280 for face in pipeline.run(scene(*dogs)).faces)
    assert places == pytest.approx([across for _, across, _ in dogs], abs=0.03)
    assert (search.CLOSE in looks) == closely


def test_a_flat_frame_is_still_usable(pipeline):
    assert pipeline.run(REX.image // 3 + 80).rejected is None


@pytest.mark.parametrize(
    ("limit", "stage"),
    [
        ({"min_sharpness": 99}, Stage.QUALITY),
        ({"min_confident_score": 1.1}, Stage.DETECTION),
        ({"min_eye_confidence": 1.1}, Stage.EYES),
        ({"min_eye_distance": 500}, Stage.EYES),
        ({"max_eye_slope": 0}, Stage.EYES),
        ({"max_eye_depth": 0.1}, Stage.EYES),
        ({"max_cluster_spread": 0.01}, Stage.STRUCTURE),
        ({"min_eye_separation": 9}, Stage.STRUCTURE),
        ({"max_fill": -1}, Stage.ALIGNMENT),
        ({"min_coverage": 9}, Stage.POSE),
        ({"max_yaw_ratio": 0.9}, Stage.POSE),
    ],
    ids=str,
)
def test_each_limit_rejects_at_its_stage_and_keeps_the_measurements(starter, limit, stage):
    strict = starter.with_spec(limits=Limits(**limit))
    findings = Pipeline(strict).run(REX.image)
    assert findings.rejected == findings.faces[0].rejected == stage
    assert findings.faces[0].landmarks.shape == (46, 2)


def test_a_profile_has_no_structure_but_a_face_upside_down_has():
    profile = REX.landmarks.copy()
    profile[scheme.RIGHT_EYE] = profile[scheme.LEFT_EYE] + 2
    assert not has_structure(profile, Limits())
    assert has_structure(-REX.landmarks, Limits())


@pytest.mark.parametrize("turns", [1, 2, 3])
def test_a_turned_photo_gives_the_same_face_in_its_own_pixels(pipeline, turns):
    marked = np.zeros(REX.image.shape[:2])
    marked[tuple(REX.landmarks[32, ::-1].astype(int))] = 1
    (upright,), (turned,) = (pipeline.run(np.rot90(REX.image, way).copy()).faces for way in (0, turns))
    assert turned.embedding @ upright.embedding > 0.95
    assert turned.landmarks[32] == pytest.approx(np.argwhere(np.rot90(marked, turns))[0, ::-1], abs=5)
