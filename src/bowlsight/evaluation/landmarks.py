"""How far a model's landmarks are from the labelled ones."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bowlsight.datasets.example import Example
from bowlsight.datasets.schemes import Scheme
from bowlsight.vision.geometry import Floats, Image
from bowlsight.vision.scheme import box_around

ENOUGH_FOR_A_BOX = 3


@dataclass(frozen=True)
class Placed:
    example: Example
    found: Floats
    side: float
    """Of the crop that the model saw. Like `found`, it is in the photo's pixels."""


class Errors:
    """By face and point, and NaN where a point was not labelled."""

    def __init__(self, placed: Sequence[Placed], scheme: Scheme) -> None:
        truth = np.array([face.example.landmarks for face in placed])
        self._offsets = np.array([face.found for face in placed]) - truth
        self._units = np.array([[yardstick(true, scheme, face.side)] for true, face in zip(truth, placed, strict=True)])
        self.percent = 100 * np.linalg.norm(self._offsets, axis=-1) / self._units

    def figures(self, where: Floats | bool = True) -> dict[str, float]:
        """Over the faces and points that the mask selects. There are none if it selects no labelled point."""
        if not (chosen := np.isfinite(self.percent) & where).any():
            return {}
        return {
            "nme": float(self.percent[chosen].mean()),
            "nme_l1": float((100 * np.abs(self._offsets).sum(axis=-1) / self._units)[chosen].mean()),
            "mae": float(np.abs(self._offsets)[chosen].mean()),
        }


def crop_box(photo: Image, landmarks: Floats) -> Floats:
    """Around the labelled points, or for a scheme of one or two the whole photo."""
    if len(landmarks) < ENOUGH_FOR_A_BOX:
        return np.array([0, 0, *photo.shape[1::-1]], dtype=float)
    return box_around(landmarks[np.isfinite(landmarks[:, 0])])


def yardstick(landmarks: Floats, scheme: Scheme, side: float) -> float:
    """The distance between the outer eye corners, or without them the side of the crop."""
    if not scheme.eye_corners:
        return side
    distance = float(np.linalg.norm(np.subtract(*landmarks[list(scheme.eye_corners)])))
    # Between the corners of a dog that faces the camera lies about a third of its crop.
    return max(distance, 1) if np.isfinite(distance) else side / 3
