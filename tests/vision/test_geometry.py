import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bowlsight.simulation.camera import fisheye
from bowlsight.vision import scheme
from bowlsight.vision.align import fill
from bowlsight.vision.frame import Frame
from bowlsight.vision.geometry import fit_similarity, move, move_back, overlap, similarity, warp
from tests.builders import drawing

angles = st.floats(-np.pi, np.pi)


def blob(centre, side=400):
    y, x = np.mgrid[:side, :side]
    glow = 255 * np.exp(-((x - centre[0]) ** 2 + (y - centre[1]) ** 2) / (2 * 10**2))
    return np.dstack([glow.astype(np.uint8)] * 3)


def centre_of(image):
    weights = image[..., 0].astype(float)
    return (np.mgrid[: len(image), : image.shape[1]][::-1] * weights).sum(axis=(1, 2)) / weights.sum()


@given(st.floats(0.1, 10), angles)
def test_a_similarity_is_recovered_from_its_points(scale, angle):
    points, transform = np.array([[0, 0], [4, 1], [2, 5.0]]), similarity(np.ones(2), np.array([7, -3]), scale, angle)
    assert np.allclose(fit_similarity(points, move(points, transform)), transform)
    assert np.allclose(move_back(move(points, transform), transform), points)


@given(st.floats(0.12, 1.5), angles)
def test_pixels_go_where_points_go(scale, angle):
    spot = np.array([213.0, 188.0])
    transform = similarity(np.array([200, 200]), np.array([80, 80]), scale, angle)
    assert np.allclose(centre_of(warp(blob(spot), transform, 160, 160)), move(spot, transform), atol=0.25)


@pytest.mark.parametrize("spot", [(200, 200), (90, 120), (330, 300)])
def test_points_follow_the_fisheye(spot):
    image, (moved,) = fisheye(blob(spot), np.array([spot], float), 0.2)
    assert np.allclose(centre_of(image), moved, atol=0.6)


def test_a_strong_reduction_does_not_alias():
    stripes = np.zeros((800, 800, 3), np.uint8)
    stripes[:, ::2] = 255
    assert warp(stripes, similarity(np.full(2, 400), np.full(2, 32), 0.11), 64, 64).std() < 2


@pytest.mark.parametrize(("other", "expected"), [([0, 0, 2, 2], 1), ([1, 0, 3, 2], 1 / 3), ([5, 5, 6, 6], 0)])
def test_overlap(other, expected):
    assert overlap(np.array([0, 0, 2, 2]), np.array(other)) == pytest.approx(expected)


@pytest.mark.parametrize(("shift", "expected"), [(0, 0), (56, 0.25), (500, 1)])
def test_fill_is_what_lies_outside_the_photo_and_not_what_is_black(shift, expected):
    to_crop = similarity(np.zeros(2), np.array([shift, 0]), 1)
    assert fill(Frame(np.zeros((224, 224, 3), np.uint8)), to_crop) == pytest.approx(expected)


def test_the_scheme_covers_every_point_and_mirrors_left_to_right():
    assert sorted(point for group in scheme.GROUPS.values() for point in group) == list(range(scheme.POINTS))
    assert [scheme.MIRRORED[point] for point in scheme.LEFT_EYE] == scheme.RIGHT_EYE
    left, right, _ = scheme.eyes_and_nose(drawing("Rex").landmarks)
    assert left[0] < right[0]
