"""Step 2: every face in the frame, with its eyes and nose."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from bowlsight.vision.geometry import Floats, Image, as_complex, overlap
from bowlsight.vision.runtime import Model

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
        best = scores.argmax()
        agree = overlap(cells[best, 1:5], cells[:, 1:5]) > SAME_FACE_OVERLAP
        agree[best] = True  # even if its box has no area
        votes = scores[agree] ** 2
        mean = votes @ cells[agree] / votes.sum()
        face = Detection(float(scores[best]), mean[1:5], mean[5:11].reshape(3, 2), _probability(mean[11:]))
        detections.append(face)
        if len(cells := cells[~agree]):
            # A weaker box around the same eyes is the same dog, however little the two overlap.
            apart = abs(as_complex(cells[:, 5:11].reshape(-1, 3, 2) - face.eyes_and_nose).sum(axis=1)) / 3
            cells = cells[apart > SAME_FACE_REACH * min(face.box[2:] - face.box[:2])]
    return detections


def _probability(logits: Floats) -> Floats:
    return (1 + np.tanh(logits / 2)) / 2
