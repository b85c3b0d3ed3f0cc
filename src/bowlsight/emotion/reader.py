"""Runs an emotion model on a face."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bowlsight.emotion.model import EmotionModel
from bowlsight.vision import scheme
from bowlsight.vision.align import CROP_SIZE
from bowlsight.vision.frame import Frame, Photo
from bowlsight.vision.geometry import Floats, Image, move, square
from bowlsight.vision.landmarks import framing, upright_angle
from bowlsight.vision.runtime import Model


@dataclass(frozen=True)
class Expression:
    scores: dict[str, float]
    label: str | None
    """None if the model is unsure."""
    activations: Floats
    """The last layer's: rows, columns and channels."""

    @property
    def likeliest(self) -> str:
        return max(self.scores, key=self.scores.__getitem__)


class EmotionReader:
    """Safe to share between threads."""

    def __init__(self, model: EmotionModel) -> None:
        self.model, self._network = model, Model(model.onnx)

    def read(self, crop: Image) -> Expression:
        logits, activations = self._network.outputs(square(crop, self._network.size))
        odds, spec = np.exp(logits.astype(float) - logits.max()), self.model.spec
        scores = dict(zip(spec.labels, (odds / odds.sum()).round(4).tolist(), strict=True))
        sure = max(scores.values()) >= spec.min_confidence
        return Expression(scores, spec.labels[logits.argmax()] if sure else None, activations)


def whole_face(photo: Photo, landmarks: Floats) -> tuple[Image, Floats]:
    """An upright crop and its landmarks. Unlike the embedder's it has the ears and the jaw, which do the moving."""
    transform = framing(scheme.box_around(landmarks), upright_angle(scheme.eyes_and_nose(landmarks)), CROP_SIZE)
    return Frame.of(photo).warp(transform, CROP_SIZE, CROP_SIZE), move(landmarks, transform)


def majority(labels: Sequence[str | None]) -> str | None:
    """The label of more than half of the frames."""
    return next((label for label, votes in Counter(labels).items() if 2 * votes > len(labels)), None)
