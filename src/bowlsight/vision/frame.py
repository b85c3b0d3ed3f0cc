"""A frame to cut pieces from. A JPEG is decoded only as finely as each piece needs."""

import numpy as np
from PIL.ExifTags import Base

from bowlsight.vision.geometry import Floats, Image, warp
from bowlsight.vision.photos import decode, opened

REDUCTIONS = (8, 4, 2)
SIDEWAYS = (5, 6, 7, 8)
"""EXIF orientations."""
SMALLEST_SIDE = 64


class Frame:
    """Every coordinate is in the pixels of the whole photo, as a viewer shows it."""

    def __init__(self, source: Image | bytes) -> None:
        self._jpeg, self._decoded = b"", {}
        if isinstance(source, bytes):
            with opened(source) as photo:
                if photo.format in ("JPEG", "MPO") and min(photo.size) >= SMALLEST_SIDE:
                    self._jpeg, sideways = source, photo.getexif().get(Base.Orientation) in SIDEWAYS
                    self.width, self.height = photo.size[::-1] if sideways else photo.size
                    return
            source = decode(source)
        self._decoded[1] = source
        self.height, self.width = source.shape[:2]

    def whole(self) -> Image:
        return self._reduced(1.0)[0]

    def warp(self, transform: Floats, width: int, height: int, detail: float = 1.0) -> Image:
        """`detail` is the share of the result's resolution that will be looked at."""
        image, reduction = self._reduced(detail * float(np.hypot(*transform[0, :2])))
        # A reduced pixel stands for the middle of those that it was made from.
        linear, shift = reduction * transform[:, :2], transform @ [(reduction - 1) / 2, (reduction - 1) / 2, 1]
        return warp(image, np.column_stack([linear, shift]), width, height)

    def _reduced(self, scale: float) -> tuple[Image, int]:
        """With at least that share of the resolution, from what has been decoded if that will do."""
        wanted = next((reduction for reduction in REDUCTIONS if reduction * scale <= 1), 1)
        reduction = max((known for known in self._decoded if known <= wanted), default=wanted)
        if reduction not in self._decoded:
            self._decoded[reduction] = decode(self._jpeg, reduction)
        return self._decoded[reduction], reduction
