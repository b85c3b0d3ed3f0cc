"""Augmentations that several parts share. Those of the camera are in `simulation.camera`."""

import math
from collections.abc import Sequence

import cv2
import numpy as np
from numpy.random import Generator

from bowlsight.datasets.example import Example
from bowlsight.simulation.camera import NO_POINTS, looked_at_aslant, relight, speckle
from bowlsight.vision import scheme
from bowlsight.vision.geometry import Floats, Image, similarity, warp


def maybe_mirrored(example: Example, rng: Generator, twins: Sequence[int] = scheme.MIRRORED) -> tuple[Image, Floats]:
    image, landmarks = example.image(), np.array(example.landmarks)
    if rng.random() < 0.5:
        return image, landmarks
    return cv2.flip(image, 1), landmarks[list(twins)] * (-1, 1) + (image.shape[1] - 1, 0)


def reframe(crop: Image, rng: Generator, shift: float = 0.025, zoom: float = 0.07, tilt: float = 0.05) -> Image:
    """The small errors that alignment makes, and a view from another height, which it cannot undo."""
    size = len(crop)
    centre, scale = size * rng.normal(0.5, shift, 2), np.exp(rng.normal(zoom / 3.5, zoom))
    framed = warp(crop, similarity(centre, np.full(2, size / 2), scale, rng.normal(0, 0.08)), size, size)
    return looked_at_aslant(framed, NO_POINTS, rng.normal(0, tilt))[0]


def turned(crop: Image, angle: float) -> Image:
    middle = np.full(2, len(crop) / 2)
    return warp(crop, similarity(middle, middle, 1, angle), len(crop), len(crop))


def retouch(image: Image, rng: Generator) -> Image:
    """DogFLW's: colour balance, brightness, contrast, sharpness, a blurred patch and noise."""
    image, sharpening = relight(image, rng), rng.uniform(-1, 1.5)
    image = cv2.addWeighted(image, 1 + sharpening, cv2.GaussianBlur(image, (0, 0), 1), -sharpening, 0)
    centre, radius = rng.integers(0, len(image), 2).tolist(), round(rng.uniform(0.05, 0.25) * len(image))
    mask = cv2.circle(np.zeros(image.shape[:2], np.uint8), centre, radius, (1,), cv2.FILLED)
    return speckle(cv2.copyTo(cv2.blur(image, (7, 7)), mask, image), rng.uniform(0, 8), rng)


def occlude(image: Image, rng: Generator, chance: float) -> Image:
    """Cover a patch, as a paw or the bowl's rim would, or draw the bars of a crate."""
    if rng.random() < chance:
        sides = (rng.uniform(0.1, 0.35, 2) * image.shape[:2]).astype(int)
        top, left = rng.integers(0, image.shape[:2] - sides)
        image[top : top + sides[0], left : left + sides[1]] = rng.integers(0, 256)
    if rng.random() < chance / 3:
        y, x = (np.arange(side, dtype=np.float32) / len(image) for side in image.shape[:2])
        angle, width, shade = rng.normal(0, 0.3), rng.uniform(0.007, 0.025), rng.integers(0, 256)
        for turn in (angle, angle + np.pi / 2):
            image[
                (x * math.cos(turn) + y[:, None] * math.sin(turn) + rng.random()) % rng.uniform(0.12, 0.5) < width
            ] = shade
    return image


def crop_tightly(image: Image, rng: Generator, chance: float) -> Image:
    """Blacken some edges, as when the face overfills the frame."""
    if rng.random() < chance:
        top, bottom, left, right = (np.maximum(rng.uniform(-0.12, 0.2, 4), 0) * len(image)).astype(int)
        image[:top] = image[len(image) - bottom :] = image[:, :left] = image[:, len(image) - right :] = 0
    return image
