"""A frame to cut pieces from. A JPEG is decoded only as finely as each piece needs."""

from PIL.ExifTags import Base

from bowlsight.vision.geometry import Floats, Image, reduced, scale_of, warp
from bowlsight.vision.photos import decode, opened

REDUCTIONS = (8, 4, 2)
SIDEWAYS = (5, 6, 7, 8)
"""EXIF orientations."""
SMALLEST_SIDE = 64
STRETCH = 1.2
"""How far a piece is enlarged, sooner than the photo is decoded again."""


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

    @classmethod
    def of(cls, photo: "Photo") -> "Frame":
        return photo if isinstance(photo, Frame) else cls(photo)

    def whole(self) -> Image:
        return self._at(1)

    def warp(self, transform: Floats, width: int, height: int, detail: float = 1.0) -> Image:
        """`detail` is the share of the result's resolution that will be looked at."""
        image, reduction = self._reduced(detail * scale_of(transform))
        return warp(image, reduced(transform, reduction), width, height)

    def _reduced(self, scale: float) -> tuple[Image, int]:
        """With about that share of the resolution or more, from what has been decoded if that will do."""
        enough = [known for known in self._decoded if known == 1 or known * scale <= STRETCH]
        reduction = max(enough or [times for times in REDUCTIONS if times * scale <= 1], default=1)
        return self._at(reduction), reduction

    def _at(self, reduction: int) -> Image:
        if reduction not in self._decoded:
            self._decoded[reduction] = decode(self._jpeg, reduction)
        return self._decoded[reduction]


Photo = Frame | Image | bytes
"""A file is decoded less than an image was, and a frame that is passed along only once."""
