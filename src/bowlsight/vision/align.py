"""Step 5: turn, scale and shift the face so that its eyes and nose meet the release's template."""

from collections.abc import Sequence

import cv2
import numpy as np

from bowlsight.vision import scheme
from bowlsight.vision.geometry import Floats, Image, corners, fit_similarity, move, warp

CROP_SIZE = 224


def align(image: Image, landmarks: Floats, template: Sequence[tuple[float, float]]) -> tuple[Image, Floats]:
    """The crop, and the transform that made it."""
    to_crop = fit_similarity(scheme.eyes_and_nose(landmarks), CROP_SIZE * np.array(template))
    return warp(image, to_crop, CROP_SIZE, CROP_SIZE), to_crop


def fill(image: Image, to_crop: Floats) -> float:
    """The share of the crop that lies outside the photo. By geometry, since black pixels may be a black dog."""
    photo = move(corners(image.shape[1], image.shape[0]), to_crop).astype(np.float32)
    covered, _ = cv2.intersectConvexConvex(photo, corners(CROP_SIZE, CROP_SIZE))
    return 1 - float(covered) / CROP_SIZE**2
