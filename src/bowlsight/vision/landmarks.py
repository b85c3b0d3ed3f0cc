"""Step 4: the 46 points, found in an upright square around the face box."""

import cmath

import numpy as np

from bowlsight.vision.frame import Frame
from bowlsight.vision.geometry import Floats, as_complex, move_back, similarity
from bowlsight.vision.runtime import Model

UPRIGHT = np.array([[-1.0, -0.5], [1.0, -0.5], [0.0, 1.0]])
"""Eyes and a nose, about their middle."""
MARGIN = 0.04
"""Around a detected box, which more often cuts an ear off than leaves room."""


def upright_angle(eyes_and_nose: Floats) -> float:
    """The turn that sets a face upright. The nose steadies it in profile, where the eyes nearly meet."""
    return cmath.phase(np.vdot(as_complex(eyes_and_nose), as_complex(UPRIGHT)))


def framing(box: Floats, angle: float, size: int) -> Floats:
    """The transform from the photo to the landmark model's input."""
    side = max(*(box[2:] - box[:2]), 1.0)
    return similarity((box[:2] + box[2:]) / 2, np.full(2, size / 2), size / side, angle)


def find_landmarks(model: Model, frame: Frame, box: Floats, eyes_and_nose: Floats) -> Floats:
    size = model.size
    margin = MARGIN * (box[2:] - box[:2])
    transform = framing(box + np.concatenate([-margin, margin]), upright_angle(eyes_and_nose), size)
    return move_back(model(frame.warp(transform, size, size)), transform)
