"""What the pipeline finds in a frame."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

import numpy as np

from bowlsight.vision.detect import Detection
from bowlsight.vision.geometry import Floats, Image, area, overlap

SAME_PLACE = 0.3
"""The overlap of two boxes."""
GREY = 2
"""Levels between the strongest and the weakest colour of a pixel."""
BYSTANDER_AREA = 0.4
"""A face smaller than this share of the largest is not what the photo is of."""


class Stage(StrEnum):
    """Where a frame or a face was rejected."""

    QUALITY = "quality"
    DETECTION = "detection"
    EYES = "eyes"
    STRUCTURE = "structure"
    ALIGNMENT = "alignment"
    POSE = "pose"


@dataclass(frozen=True)
class Face:
    detection: Detection
    landmarks: Floats
    crop: Image
    to_crop: Floats
    """The transform from the frame to the crop."""
    embedding: Floats
    rejected: Stage | None

    @property
    def at_night(self) -> bool:
        """An infrared picture has no colour."""
        return bool(np.ptp(self.crop[::16, ::16], axis=-1).mean() < GREY)

    def summary(self) -> dict[str, Any]:
        """What the command and the API say of every face."""
        box = [round(float(edge), 1) for edge in self.detection.box]
        return {"box": box, "score": round(self.detection.score, 4), "rejected": self.rejected}

    def measurements(self) -> dict[str, Any]:
        landmarks, embedding = self.landmarks.astype(float).round(2), self.embedding.astype(float).round(5)
        return {"landmarks": landmarks.tolist(), "embedding": embedding.tolist()}


@dataclass(frozen=True)
class Findings:
    faces: list[Face]
    """Best first."""
    rejected: Stage | None
    """None if any face passed every gate."""

    def subjects(self) -> list[Face]:
        """The usable faces that the photo could be of. A labelled photo should have just one."""
        usable = [face for face in self.faces if not face.rejected]
        largest = max((area(face.detection.box) for face in usable), default=0)
        return [face for face in usable if area(face.detection.box) >= BYSTANDER_AREA * largest]

    def portrait(self) -> Face | None:
        """The face of the photo's one dog, gated or not. None if there is no face, or no telling whose photo it is."""
        candidates = self.subjects() or self.faces[:1]
        return candidates[0] if len(candidates) == 1 else None

    def face_at(self, box: Floats) -> Face | None:
        """The one in the place where another release saw a face."""
        near = [face for face in self.faces if overlap(box, face.detection.box) >= SAME_PLACE]
        return max(near, key=lambda face: float(overlap(box, face.detection.box)), default=None)

    def unfit_as_portrait(self) -> str | None:
        """Why the photo cannot stand for one dog."""
        return str(self.rejected) if self.rejected else None if self.portrait() else "several dogs"
