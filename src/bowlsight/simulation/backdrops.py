"""Puts a head against another background. All the dogs of one home share a floor, so it must not tell them apart."""

from functools import cache

import cv2
import numpy as np
from numpy.random import Generator

from bowlsight.vision.geometry import Floats, Image

HEAD_MARGIN = 1.15


def against(backdrop: Image, image: Image, landmarks: Floats) -> Image:
    """Keeps what lies within the landmarks' outline, and a soft margin for the fur."""
    centre = landmarks.mean(axis=0)
    outline = cv2.convexHull((centre + HEAD_MARGIN * (landmarks - centre)).astype(np.int32))
    softness = max(1, len(image) // 16)
    head = cv2.blur(cv2.fillConvexPoly(np.zeros(image.shape[:2], np.float32), outline, (1,)), (softness, softness))
    return cv2.blendLinear(image, cv2.resize(backdrop, image.shape[1::-1]), head, 1 - head)


def backdrop_from(crop: Image, rng: Generator) -> Image:
    """A corner of an aligned crop, where there is seldom any face."""
    return np.rot90(crop, int(rng.integers(4)))[: len(crop) // 4, : len(crop) // 4].copy()


@cache
def floor() -> Image:
    """Always the same wooden boards."""
    rng = np.random.default_rng(0)
    boards, grain = np.repeat(rng.uniform(0.75, 1.15, 8), 28), cv2.resize(rng.normal(0, 0.07, (224, 8)), (224, 224))
    return np.clip((boards[:, None] + grain)[..., None] * (170, 125, 80), 0, 255).astype(np.uint8)
