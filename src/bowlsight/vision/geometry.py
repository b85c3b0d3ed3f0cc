"""Points, boxes and similarity transforms. A transform is a 2x3 matrix, as OpenCV takes it."""

import math
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Image = NDArray[Any]
"""Rows, columns and RGB, as uint8."""
Floats = NDArray[Any]


def similarity(source: Floats, target: Floats, scale: float, angle: float = 0.0) -> Floats:
    """The transform that scales and turns (radians, clockwise) about one point and carries it to another."""
    cos, sin = scale * math.cos(angle), scale * math.sin(angle)
    linear = np.array([[cos, -sin], [sin, cos]])
    return np.column_stack([linear, target - linear @ source])


def fit_similarity(source: Floats, target: Floats) -> Floats:
    """The least-squares rotation, scale and shift from one set of points to another."""
    before, after = ((points - points.mean(axis=0)) @ [1, 1j] for points in (source, target))
    turn = np.vdot(before, after) / max(np.vdot(before, before).real, 1e-9)
    return similarity(source.mean(axis=0), target.mean(axis=0), max(abs(turn), 1e-6), float(np.angle(turn)))


def angle_of(transform: Floats) -> float:
    return math.atan2(transform[1, 0], transform[0, 0])


def move(points: Floats, transform: Floats) -> Floats:
    return points @ transform[:, :2].T + transform[:, 2]


def move_back(points: Floats, transform: Floats) -> Floats:
    return move(points, cv2.invertAffineTransform(transform))


def corners(width: float, height: float) -> Floats:
    return np.array([[0, 0], [width, 0], [width, height], [0, height]], dtype=np.float32)


def warp(image: Image, transform: Floats, width: int, height: int) -> Image:
    """Resample, with black outside the image. Halving first keeps fur from aliasing in a strong reduction."""
    footprint = move_back(corners(width, height), transform)
    last, margin = np.array(image.shape[1::-1]) - 1, 2 + 2 / np.hypot(*transform[0, :2])
    left, top = np.clip(footprint.min(axis=0) - margin, 0, last).astype(int)
    right, bottom = np.clip(footprint.max(axis=0) + margin, 0, last).astype(int)
    region = image[top : bottom + 1, left : right + 1]
    linear, shift = transform[:, :2], move(np.array([left, top]), transform)
    while np.hypot(*linear[0]) < 0.6 and min(region.shape[:2]) > 1:
        region = cv2.resize(region, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        linear, shift = 2 * linear, shift + linear @ [0.5, 0.5]
    return cv2.warpAffine(region, np.column_stack([linear, shift]), (width, height))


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
    return np.prod(np.maximum(boxes[..., 2:] - boxes[..., :2], 0), axis=-1)


def overlap(box: Floats, others: Floats) -> Floats:
    """Intersection over union."""
    low, high = np.maximum(box[:2], others[..., :2]), np.minimum(box[2:], others[..., 2:])
    shared = area(np.concatenate([low, high], axis=-1))
    return shared / np.maximum(area(box) + area(others) - shared, 1e-9)


def unit(vectors: Floats) -> Floats:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)
