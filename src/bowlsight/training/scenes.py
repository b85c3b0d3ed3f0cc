"""Scenes for the detector. Labelled photos are mostly close-ups, so they are pasted into rooms, beside cats."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.random import Generator

from bowlsight.datasets.example import Example
from bowlsight.simulation.camera import any_conditions, looked_at_aslant
from bowlsight.simulation.dogs import room
from bowlsight.training.augment import maybe_mirrored, occlude
from bowlsight.vision import scheme
from bowlsight.vision.geometry import Floats, Image, corners, move, similarity, warp

SMALLEST_FACE = 20
LAYOUTS = {(1, 1): 0.55, (1, 2): 0.12, (2, 1): 0.08, (2, 2): 0.25}


def compose(
    first: Example, dogs: Sequence[Example], dogless: Sequence[Example], size: int, rng: Generator
) -> tuple[Image, Floats]:
    """A square scene of one to four tiles, and the landmarks of each face in it."""
    rows, columns = list(LAYOUTS)[rng.choice(len(LAYOUTS), p=list(LAYOUTS.values()))]
    scene = _backdrop(dogless, size, rng)
    height, width = size // rows, size // columns
    faces = []
    for place, (row, column) in enumerate(np.ndindex(rows, columns)):
        tile = scene[row * height : (row + 1) * height, column * width : (column + 1) * width]
        if dogless and rng.random() < 0.18:
            _paste_dogless(tile, _one_of(dogless, rng).image(), rng)
        else:
            example, corner = _one_of(dogs, rng) if place else first, (column * width, row * height)
            faces.append(_paste_dog(tile, *maybe_mirrored(example, rng), rng) + corner)
    landmarks = np.reshape(faces, (-1, scheme.POINTS, 2))
    if rng.random() < 0.3:
        scene, landmarks = looked_at_aslant(scene, landmarks, rng.normal(0.1, 0.12))
    scene, landmarks = any_conditions(scene, landmarks, rng)
    return occlude(scene, rng, chance=0.2), landmarks


def _backdrop(dogless: Sequence[Example], size: int, rng: Generator) -> Image:
    kind = rng.random()
    if kind < 0.25:
        return np.zeros((size, size, 3), np.uint8)
    if kind < 0.35 or not dogless:
        return room(rng, size, size)
    return cv2.resize(_one_of(dogless, rng).image(), (size, size))


def _paste_dog(tile: Image, photo: Image, landmarks: Floats, rng: Generator) -> Floats:
    box, shape = scheme.box_around(landmarks), np.array(tile.shape[1::-1])
    largest = 1.9 * shape.min()
    smallest = min(max(SMALLEST_FACE, 0.18 * shape.min()), largest)
    side = smallest * (largest / smallest) ** rng.random()
    freedom = max(0.1, 0.42 - 0.3 * side / shape.min())
    spot = shape * (0.5 + rng.uniform(-freedom, freedom, 2))
    centre = scheme.eyes_and_nose(landmarks).mean(axis=0)
    transform = similarity(centre, spot, side / max(box[2:] - box[:2]), _roll(rng))
    _paste(tile, photo, transform)
    return move(landmarks, transform)


def _paste_dogless(tile: Image, photo: Image, rng: Generator) -> None:
    shape, source = np.array(tile.shape[1::-1]), np.array(photo.shape[1::-1])
    scale = shape.min() / source.min() * rng.uniform(0.6, 2.2)
    _paste(tile, photo, similarity(source * rng.uniform(0.3, 0.6, 2), shape / 2, scale, _roll(rng)))


def _paste(tile: Image, photo: Image, transform: Floats) -> None:
    height, width = tile.shape[:2]
    outline = move(corners(photo.shape[1] - 3, photo.shape[0] - 3) + 1, transform)
    mask = cv2.fillConvexPoly(np.zeros((height, width), np.uint8), outline.astype(np.int32), (1,))
    cv2.copyTo(warp(photo, transform, width, height), mask, tile)


def _roll(rng: Generator) -> float:
    return rng.uniform(-np.pi, np.pi) if rng.random() < 0.12 else rng.normal(0, 0.25)


def _one_of(examples: Sequence[Example], rng: Generator) -> Example:
    return examples[int(rng.integers(len(examples)))]
