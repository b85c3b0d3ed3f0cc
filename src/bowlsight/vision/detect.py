"""Step 2: every face in the frame, with its eyes and nose."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from bowlsight.vision.frame import Frame
from bowlsight.vision.geometry import Floats, Image, overlap, scaling
from bowlsight.vision.runtime import Model

LONG_SIDE, SHORT_SIDE = 352, 192
STRIDE = 32
SAME_FACE_OVERLAP = 0.4
SAME_FACE_REACH = 0.45
MAX_FACES = 8


@dataclass(frozen=True)
class Detection:
    score: float
    box: Floats
    eyes_and_nose: Floats
    confidences: Floats
    """Of the left eye, the right eye and the nose."""

    @property
    def clarity(self) -> float:
        """From 0 to 1: how plainly the face shows, whoever's it is."""
        return self.score * float(self.confidences.min())

    def scaled(self, factor: float) -> "Detection":
        return replace(self, box=self.box * factor, eyes_and_nose=self.eyes_and_nose * factor)


def glance(frame: Frame) -> tuple[Image, float]:
    """The frame as the detector sees it, and its scale."""
    sides = frame.width, frame.height
    scale = min(LONG_SIDE / max(sides), SHORT_SIDE / min(sides))
    return frame.warp(*scaling(*sides, scale)), scale


def detect(model: Model, small: Image, min_score: float) -> list[Detection]:
    """Surest first."""
    padded = cv2.copyMakeBorder(small, 0, -small.shape[0] % STRIDE, 0, -small.shape[1] % STRIDE, cv2.BORDER_CONSTANT)
    return merge_cells(model(padded), min_score)


def merge_cells(cells: Floats, min_score: float) -> list[Detection]:
    """Cells that see the same face vote on where it is."""
    cells = cells[_probability(cells[:, 0]) >= min_score]
    detections: list[Detection] = []
    while len(cells) and len(detections) < MAX_FACES:
        scores = _probability(cells[:, 0])
        agree = overlap(cells[scores.argmax(), 1:5], cells[:, 1:5]) > SAME_FACE_OVERLAP
        agree[scores.argmax()] = True  # even if its box has no area
        box, points, confidences = np.split(np.average(cells[agree, 1:], axis=0, weights=scores[agree] ** 2), [4, 10])
        detections.append(Detection(float(scores.max()), box, points.reshape(3, 2), _probability(confidences)))
        # A weaker box around the same eyes is the same dog, however little the two overlap.
        middles = cells[:, 5:11].reshape(-1, 3, 2).mean(axis=1)
        apart = np.linalg.norm(middles - points.reshape(3, 2).mean(axis=0), axis=1) > SAME_FACE_REACH * min(
            box[2:] - box[:2]
        )
        cells = cells[~agree & apart]
    return detections


def _probability(logits: Floats) -> Floats:
    return (1 + np.tanh(logits / 2)) / 2
