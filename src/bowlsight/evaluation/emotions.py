"""Calibrating an emotion model, and comparing two, on labelled face crops."""

import time
from collections.abc import Iterator, Sequence

import numpy as np

from bowlsight.datasets.example import Example
from bowlsight.emotion.model import EmotionModel
from bowlsight.emotion.reader import EmotionReader
from bowlsight.evaluation.paired import Difference, Measure, paired

RIGHT_WHEN_SURE = 0.9
LEAST_CONFIDENCE = 0.5


def calibrated(model: EmotionModel, faces: Sequence[Example]) -> EmotionModel:
    """With the lowest bar at which the stated share of its labels is right. If there is none, it always abstains."""
    reader = EmotionReader(model)
    seen = [(reader.read(face.image()), face.label) for face in faces]
    ranked = sorted(((max(said.scores.values()), said.likeliest == truth) for said, truth in seen), reverse=True)
    confidences, right = np.transpose(ranked)
    good_enough = confidences[np.cumsum(right) / np.arange(1, len(right) + 1) >= RIGHT_WHEN_SURE]
    bar = max(float(good_enough.min(initial=1.01)), LEAST_CONFIDENCE)
    return EmotionModel(model.spec.model_copy(update={"min_confidence": bar}), model.onnx)


def differences(new: EmotionModel, old: EmotionModel, faces: Sequence[Example]) -> Iterator[Difference]:
    readers = EmotionReader(new), EmotionReader(old)
    rows = [(face.group, [_outcomes(reader, face) for reader in readers]) for face in faces]
    for measure in rows[0][1][0]:
        yield from paired("all", measure, *([(group, both[side][measure]) for group, both in rows] for side in (0, 1)))


def _outcomes(reader: EmotionReader, face: Example) -> dict[Measure, float]:
    crop, start = face.image(), time.thread_time()
    said = reader.read(crop)
    return {
        "accuracy": said.likeliest == face.label,
        "mislabelled": said.label not in (None, face.label),
        "milliseconds": 1000 * (time.thread_time() - start),
    }
