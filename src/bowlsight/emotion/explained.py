"""One face's expression, with where the model looked."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from bowlsight.emotion.heat import heat_map, painted, shares
from bowlsight.emotion.reader import EmotionReader, Expression, whole_face
from bowlsight.vision.face import Face
from bowlsight.vision.frame import Photo
from bowlsight.vision.geometry import Floats, Image


@dataclass(frozen=True)
class Explained:
    expression: Expression
    crop: Image
    landmarks: Floats
    usable: bool

    @classmethod
    def of(cls, reader: EmotionReader, photo: Photo, face: Face) -> "Explained":
        crop, landmarks = whole_face(photo, face.landmarks)
        return cls(reader.read(crop), crop, landmarks, usable=not face.rejected)

    @cached_property
    def heat(self) -> Floats:
        return heat_map(self.expression.activations, len(self.crop))

    def picture(self) -> Image:
        return painted(self.crop, self.heat)

    def summary(self) -> dict[str, Any]:
        """A rejected face may be a cat's, so it gets scores and no label."""
        label = self.expression.label if self.usable else None
        return {"emotion": self.expression.scores, "looks": label, "heat": shares(self.heat, self.landmarks)}
