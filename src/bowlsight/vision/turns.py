"""A photo may lie on its side, or upside down, with no tag to say so."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from bowlsight.vision.detect import Detection
from bowlsight.vision.geometry import Floats, Image
from bowlsight.vision.landmarks import upright_angle

LIKELY_A_FACE = 0.4
CLEAR_ENOUGH, MOST_TILT = 0.75, 0.7
"""A face that is this clear, and within these radians of upright, settles which way is up."""
LEAST_GAIN = 1.45
"""In clarity, for a turn to be believed. A dog in profile can look much alike on its side."""


def is_plain(face: Detection) -> bool:
    return face.clarity >= CLEAR_ENOUGH and abs(upright_angle(face.eyes_and_nose)) <= MOST_TILT


def any_way_up(detect: Callable[[Image], list[Detection]], image: Image) -> list[Detection]:
    """The detector sees a turned face, but misplaces its eyes. That is when the other three ways are tried."""
    found = detect(image)
    if not found or found[0].score < LIKELY_A_FACE:
        return found
    clearest = max(found, key=lambda face: face.clarity)
    bar = max(CLEAR_ENOUGH, LEAST_GAIN * clearest.clarity)
    if is_plain(clearest) or bar >= 1:
        return found
    for turns in (1, 3, 2):
        faces = detect(turned := np.ascontiguousarray(np.rot90(image, turns)))
        if (clarity := max((face.clarity for face in faces), default=0)) > bar:
            bar, found = clarity, [_turned_back(face, turns, turned) for face in faces]
    return found


def _turned_back(face: Detection, turns: int, turned: Image) -> Detection:
    points: Floats = np.vstack([face.box.reshape(2, 2), face.eyes_and_nose])
    for turn in range(turns):
        points = np.column_stack([turned.shape[turn % 2] - 1 - points[:, 1], points[:, 0]])
    return replace(face, box=np.sort(points[:2], axis=0).ravel(), eyes_and_nose=points[2:])
