"""Points, boxes and similarity transforms. A transform is a 2x3 matrix, as OpenCV takes it."""

import math
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Image = NDArray[Any]
"""Rows, columns and RGB, as uint8."""
Floats = NDArray[Any]

ALIASES_BELOW = 0.6


def similarity(source: Floats, target: Floats, scale: float, angle: float = 0.0) -> Floats:
    """The transform that scales and turns (radians, clockwise) about one point and carries it to another."""
    cos, sin = scale * math.cos(angle), scale * math.sin(angle)
    (x, y), (new_x, new_y) = source.tolist(), target.tolist()
    return np.array([[cos, -sin, new_x - cos * x + sin * y], [sin, cos, new_y - sin * x - cos * y]])


def fit_similarity(source: Floats, target: Floats) -> Floats:
    """The least-squares rotation, scale and shift from one set of points to another."""
    before, after = as_complex(source), as_complex(target)
    middle = before.sum() / len(before)
    before = before - middle
    turn = complex(np.vdot(before, after) / max(np.vdot(before, before).real, 1e-9)) or 1e-6
    shift = after.sum() / len(after) - turn * middle
    return np.array([[turn.real, -turn.imag, shift.real], [turn.imag, turn.real, shift.imag]])


def as_complex(points: Floats) -> Floats:
    """A product of two such numbers is a turn and a scaling."""
    return points @ [1, 1j]


def scale_of(transform: Floats) -> float:
    return math.hypot(transform[0, 0], transform[0, 1])


def move(points: Floats, transform: Floats) -> Floats:
    return points @ transform[:, :2].T + transform[:, 2]


def move_back(points: Floats, transform: Floats) -> Floats:
    return move(points, cv2.invertAffineTransform(transform))


def corners(width: float, height: float) -> Floats:
    return np.array([[0, 0], [width, 0], [width, height], [0, height]], dtype=np.float32)


def warp(image: Image, transform: Floats, width: int, height: int) -> Image:
    """Resample, with black outside the image. Halving first keeps fur from aliasing in a strong reduction."""
    if scale_of(transform) < ALIASES_BELOW:
        image, transform = _footprint(image, transform, width, height)
    while scale_of(transform) < ALIASES_BELOW and min(image.shape[:2]) > 1:
        image, transform = cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), reduced(transform, 2)
    return cv2.warpAffine(image, transform, (width, height))


def reduced(transform: Floats, times: int) -> Floats:
    """The same, from a copy so many times smaller, whose pixels stand for the middle of those they were made from."""
    return transform @ [[times, 0, (times - 1) / 2], [0, times, (times - 1) / 2], [0, 0, 1]]


def _footprint(image: Image, transform: Floats, width: int, height: int) -> tuple[Image, Floats]:
    """The part of the image that the result is made from, and the transform from there."""
    x, y = move_back(corners(width, height), transform).T.tolist()
    margin = 2 + 2 / scale_of(transform)
    left, right = (int(min(max(edge, 0), image.shape[1] - 1)) for edge in (min(x) - margin, max(x) + margin))
    top, bottom = (int(min(max(edge, 0), image.shape[0] - 1)) for edge in (min(y) - margin, max(y) + margin))
    return image[top : bottom + 1, left : right + 1], transform @ [[1, 0, left], [0, 1, top], [0, 0, 1]]


def rescale(image: Image, scale: float) -> Image:
    return warp(image, *scaling(image.shape[1], image.shape[0], scale))


def scaling(width: int, height: int, scale: float) -> tuple[Floats, int, int]:
    """The transform, and the new width and height."""
    corner = np.full(2, -0.5)
    return similarity(corner, corner, scale), max(1, round(width * scale)), max(1, round(height * scale))


def square(image: Image, side: int) -> Image:
    """With its longer side scaled to that, about its middle."""
    middle = (np.array(image.shape[1::-1]) - 1) / 2
    return warp(image, similarity(middle, np.full(2, (side - 1) / 2), side / max(image.shape[:2])), side, side)


def area(boxes: Floats) -> Floats:
    sides = np.maximum(boxes[..., 2:] - boxes[..., :2], 0)
    return sides[..., 0] * sides[..., 1]


def overlap(box: Floats, others: Floats) -> Floats:
    """Intersection over union."""
    low, high = np.maximum(box[:2], others[..., :2]), np.minimum(box[2:], others[..., 2:])
    shared = area(np.concatenate([low, high], axis=-1))
    return shared / np.maximum(area(box) + area(others) - shared, 1e-9)


def unit(vectors: Floats) -> Floats:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)
