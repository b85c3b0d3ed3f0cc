"""The 46 points of DogFLW. "Left" is the left of an upright photo."""

import numpy as np

from bowlsight.vision.geometry import Floats

POINTS = 46
LEFT_EYE = [16, 18, 20, 22]
RIGHT_EYE = [17, 19, 21, 23]
OUTER_EYE_CORNERS = [18, 19]
NOSE = [25, 26, 27, 32, 33, 34, 35]
GROUPS = {
    "ears": list(range(14)),
    "brows": [14, 15],
    "eyes": LEFT_EYE + RIGHT_EYE,
    "nose": NOSE,
    "muzzle": [24, 28, 29, 30, 31, 36, 37],
    "mouth": list(range(38, POINTS)),
}
PAIRS = [(left, left + 1) for left in (*range(0, 24, 2), 26, 28, 30, 33, 36, 39, 43)]
_TWIN = dict(PAIRS) | {right: left for left, right in PAIRS}
MIRRORED = [_TWIN.get(point, point) for point in range(POINTS)]

BOX_MARGIN = 0.1


def eyes_and_nose(landmarks: Floats) -> Floats:
    """The centres of the left eye, the right eye and the nose."""
    return np.array([landmarks[group].sum(axis=0) / len(group) for group in (LEFT_EYE, RIGHT_EYE, NOSE)])


def box_around(landmarks: Floats) -> Floats:
    """The face box, as x1, y1, x2, y2."""
    low, high = landmarks.min(axis=0), landmarks.max(axis=0)
    margin = BOX_MARGIN * (high - low)
    return np.concatenate([low - margin, high + margin])
