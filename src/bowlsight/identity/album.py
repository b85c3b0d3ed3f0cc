"""Which of a pet's photos make up its mean."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bowlsight.release import Thresholds
from bowlsight.vision.geometry import Floats, unit

PHOTOS_PER_LIGHT = 12
LEAST_FOR_OUTLIERS = 4
OUTLIER_SHARE = 0.6
"""Of the threshold. A photo less like the rest of its album than this shows some other dog."""


@dataclass(frozen=True)
class Portrait:
    embedding: Floats
    night: bool


def choose(album: Sequence[Portrait], thresholds: Thresholds) -> list[Floats]:
    """The latest photos by day and the latest by night, without outliers. The album comes oldest first."""
    kept = _without_outliers(list(album), OUTLIER_SHARE * thresholds.similarity)
    lights = ([photo.embedding for photo in kept if photo.night == night] for night in (False, True))
    return [embedding for light in lights for embedding in light[-PHOTOS_PER_LIGHT:]]


def _without_outliers(album: list[Portrait], floor: float) -> list[Portrait]:
    while len(album) >= LEAST_FOR_OUTLIERS:
        vectors = np.array([photo.embedding for photo in album])
        likeness = np.sum(vectors * unit(vectors.sum(axis=0) - vectors), axis=1)
        if likeness.min() >= floor:
            break
        del album[likeness.argmin()]
    return album
