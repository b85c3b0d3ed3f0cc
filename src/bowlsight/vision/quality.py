"""Step 1: is there enough light and detail? Both are relative, so that a flat infrared frame stays usable."""

import cv2

from bowlsight.release import Limits
from bowlsight.vision.geometry import Image

JUDGED_SIDE = 64
FEWEST_PIXELS = 16
"""On a frame's longer side."""


def is_blank(frame: Image, limits: Limits) -> bool:
    """Black, burnt out or covered. The rim does not count, since enlarging darkens it."""
    rows, columns = (slice(side // 16, side - side // 16, -(-side // JUDGED_SIDE)) for side in frame.shape[:2])
    return _deviation(_grey(frame[rows, columns])) < limits.min_contrast


def is_blurred(image: Image, limits: Limits) -> bool:
    return sharpness(image) < limits.min_sharpness


def sharpness(image: Image) -> float:
    """The variance of the Laplacian over the variance of the picture, in its middle half.

    In an aligned crop that is the eyes and the nose.
    """
    height, width = image.shape[:2]
    middle = _grey(image[height // 4 : height - height // 4, width // 4 : width - width // 4])
    grey = cv2.resize(middle, (JUDGED_SIDE, JUDGED_SIDE), interpolation=cv2.INTER_AREA)
    return (_deviation(cv2.Laplacian(grey, cv2.CV_32F)) / max(_deviation(grey), 1.0)) ** 2


def _deviation(grey: Image) -> float:
    return float(cv2.meanStdDev(grey)[1].item())


def _grey(image: Image) -> Image:
    return cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)
