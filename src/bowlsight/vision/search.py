"""Looks for faces quickly, and then closely if that leaves any doubt. A dog at its bowl is hard to miss."""

from functools import partial
from typing import NamedTuple

from bowlsight.vision.detect import Detection, detect
from bowlsight.vision.frame import Frame
from bowlsight.vision.geometry import Image, scaling
from bowlsight.vision.runtime import Model
from bowlsight.vision.turns import any_way_up, is_plain

QUICK, CLOSE = (224, 160), (352, 192)
"""The most pixels on the longer side, and on the shorter."""
FAINT = 0.1
"""Beside a plain face, what is less clear than this is a blot in the background."""


class Glance(NamedTuple):
    """A frame as the detector sees it."""

    image: Image
    scale: float


def glance(frame: Frame, most: tuple[int, int]) -> Glance:
    sides = frame.width, frame.height
    scale = min(most[0] / max(sides), most[1] / min(sides))
    # As finely as a close look needs, so that a JPEG is not decoded twice.
    return Glance(frame.warp(*scaling(*sides, scale), detail=CLOSE[0] / most[0]), scale)


def search(model: Model, frame: Frame, quick: Glance, min_score: float) -> list[Detection]:
    """Surest first, in the frame's pixels."""
    found, scale = _without_blots(detect(model, quick.image, min(FAINT, min_score))), quick.scale
    if not found or not all(is_plain(face) and face.score >= min_score for face in found):
        image, scale = glance(frame, CLOSE)
        found = _without_blots(any_way_up(partial(detect, model, min_score=min_score), image))
    return [face.scaled(1 / scale) for face in found]


def _without_blots(found: list[Detection]) -> list[Detection]:
    return [face for face in found if face.clarity >= FAINT] if any(map(is_plain, found)) else found
