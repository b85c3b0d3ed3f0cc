"""Step 5: turn, scale and shift the face so that its eyes and nose meet the release's template."""

from collections.abc import Sequence

import cv2
import numpy as np

from bowlsight.vision import scheme
from bowlsight.vision.frame import Frame
from bowlsight.vision.geometry import Floats, Image, corners, fit_similarity, move

CROP_SIZE = 224


def align(
    frame: Frame, landmarks: Floats, template: Sequence[tuple[float, float]], detail: float
) -> tuple[Image, Floats]:
    """The crop, and the transform that made it."""
    to_crop = fit_similarity(scheme.eyes_and_nose(landmarks), CROP_SIZE * np.array(template))
    return frame.warp(to_crop, CROP_SIZE, CROP_SIZE, detail), to_crop


def fill(frame: Frame, to_crop: Floats) -> float:
    """The share of the crop that lies outside the photo. By geometry, since black pixels may be a black dog."""
    photo = move(corners(frame.width, frame.height), to_crop).astype(np.float32)
    covered, _ = cv2.intersectConvexConvex(photo, corners(CROP_SIZE, CROP_SIZE))
    return 1 - float(covered) / CROP_SIZE**2
