"""Augmentations that several parts share. Those of the camera are in `simulation.camera`."""

import numpy as np
from numpy.random import Generator

from bowlsight.datasets.example import Example
from bowlsight.vision import scheme
from bowlsight.vision.geometry import Floats, Image, similarity, warp


def maybe_mirrored(example: Example, rng: Generator) -> tuple[Image, Floats]:
    image, landmarks = example.image(), np.array(example.landmarks)
    if rng.random() < 0.5:
        return image, landmarks
    return np.ascontiguousarray(image[:, ::-1]), landmarks[scheme.MIRRORED] * (-1, 1) + (image.shape[1] - 1, 0)


def reframe(crop: Image, size: int, rng: Generator, shift: float = 0.025, zoom: float = 0.07) -> Image:
    """Resize, with the small errors that alignment makes."""
    centre, scale = len(crop) * rng.normal(0.5, shift, 2), size / len(crop) * np.exp(rng.normal(zoom / 3.5, zoom))
    return warp(crop, similarity(centre, np.full(2, size / 2), scale, rng.normal(0, 0.08)), size, size)


def occlude(image: Image, rng: Generator, chance: float) -> Image:
    """Cover a patch, as a paw or the bowl's rim would."""
    if rng.random() < chance:
        sides = (rng.uniform(0.1, 0.35, 2) * image.shape[:2]).astype(int)
        top, left = rng.integers(0, image.shape[:2] - sides)
        image[top : top + sides[0], left : left + sides[1]] = rng.integers(0, 256)
    return image


def crop_tightly(image: Image, rng: Generator, chance: float) -> Image:
    """Blacken some edges, as when the face overfills the frame."""
    if rng.random() < chance:
        top, bottom, left, right = (np.maximum(rng.uniform(-0.12, 0.2, 4), 0) * len(image)).astype(int)
        image[:top] = image[len(image) - bottom :] = image[:, :left] = image[:, len(image) - right :] = 0
    return image
