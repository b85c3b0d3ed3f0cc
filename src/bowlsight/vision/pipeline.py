"""The one pipeline behind training crops, enrolment, ingestion and online frames."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace

import numpy as np

from bowlsight.release import Release
from bowlsight.vision.align import CROP_SIZE, align
from bowlsight.vision.detect import Detection
from bowlsight.vision.embed import embed
from bowlsight.vision.face import Face, Findings, Stage
from bowlsight.vision.frame import Frame, Photo
from bowlsight.vision.gates import failed_stage
from bowlsight.vision.geometry import Floats, Image
from bowlsight.vision.landmarks import UPRIGHT, find_landmarks
from bowlsight.vision.quality import FEWEST_PIXELS, JUDGED_SIDE, is_blank, is_blurred
from bowlsight.vision.runtime import Model
from bowlsight.vision.search import CLOSE, QUICK, glance, search

Stopwatch = Callable[[str], AbstractContextManager[object]]
"""Times the step that it is given the name of."""


class Pipeline:
    """Safe to share between threads."""

    def __init__(self, release: Release) -> None:
        self.release = release
        self._limits = release.spec.limits
        self._models = {part: Model(onnx) for part, onnx in release.models.items()}
        self._detail = max(self._models["embedder"].size, 2 * JUDGED_SIDE) / CROP_SIZE

    def run(self, photo: Photo, timed: Stopwatch = nullcontext) -> Findings:
        with timed("decode"):
            quick = glance(frame := Frame.of(photo), QUICK)
        if max(frame.width, frame.height) < FEWEST_PIXELS or is_blank(quick.image, self._limits):
            return Findings([], Stage.QUALITY)
        with timed("detect"):
            detections = search(self._models["detector"], frame, quick, self._limits.min_score)
        if not detections:
            return Findings(
                [], Stage.QUALITY if is_blurred(glance(frame, CLOSE).image, self._limits) else Stage.DETECTION
            )
        faces = [self._examine(frame, found, timed) for found in detections]
        faces.sort(key=lambda face: bool(face.rejected))
        return Findings(faces, faces[0].rejected)

    def face_at(self, photo: Photo, box: Floats) -> Face:
        """The face that is known to be there, even if this release's detector misses it."""
        if found := self.run(frame := Frame.of(photo)).face_at(box):
            return found
        return self._examine(frame, Detection(0.0, box, UPRIGHT, np.zeros(3)), nullcontext)

    def embed(self, crop: Image) -> Floats:
        return embed(self._models["embedder"], crop)

    def _examine(self, frame: Frame, detection: Detection, timed: Stopwatch) -> Face:
        """A face that fails a gate is still measured in full, so that people can see why it failed."""
        with timed("landmarks"):
            landmarks = find_landmarks(self._models["landmarks"], frame, detection.box, detection.eyes_and_nose)
        with timed("align"):
            crop, to_crop = align(frame, landmarks, self.release.spec.template, self._detail)
        with timed("embed"):
            face = Face(detection, landmarks, crop, to_crop, self.embed(crop), rejected=None)
        return replace(face, rejected=failed_stage(frame, face, self._limits))
