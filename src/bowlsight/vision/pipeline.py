"""The one pipeline behind training crops, enrolment, ingestion and online frames."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from functools import partial

import numpy as np

from bowlsight.release import Release
from bowlsight.vision.align import CROP_SIZE, align
from bowlsight.vision.detect import Detection, detect, glance
from bowlsight.vision.embed import embed
from bowlsight.vision.face import Face, Findings, Stage
from bowlsight.vision.frame import Frame
from bowlsight.vision.gates import failed_stage
from bowlsight.vision.geometry import Floats, Image
from bowlsight.vision.landmarks import UPRIGHT, find_landmarks
from bowlsight.vision.quality import FEWEST_PIXELS, JUDGED_SIDE, is_blank, is_blurred
from bowlsight.vision.runtime import Model
from bowlsight.vision.turns import any_way_up

Stopwatch = Callable[[str], AbstractContextManager[object]]
"""Times the step that it is given the name of."""


class Pipeline:
    """Safe to share between threads."""

    def __init__(self, release: Release) -> None:
        self.release = release
        self._limits = release.spec.limits
        self._models = {part: Model(onnx) for part, onnx in release.models.items()}
        self._detail = max(self._models["embedder"].size, 2 * JUDGED_SIDE) / CROP_SIZE

    def run(self, photo: Image | bytes, timed: Stopwatch = nullcontext) -> Findings:
        """Give it the file where there is one: it will decode less."""
        with timed("decode"):
            small, scale = glance(frame := Frame(photo))
        if max(frame.width, frame.height) < FEWEST_PIXELS or is_blank(small, self._limits):
            return Findings([], Stage.QUALITY)
        with timed("detect"):
            detections = any_way_up(partial(detect, self._models["detector"], min_score=self._limits.min_score), small)
        if not detections:
            return Findings([], Stage.QUALITY if is_blurred(small, self._limits) else Stage.DETECTION)
        faces = [self._examine(frame, found.scaled(1 / scale), timed) for found in detections]
        faces.sort(key=lambda face: bool(face.rejected))
        return Findings(faces, faces[0].rejected)

    def face_at(self, photo: Image | bytes, box: Floats) -> Face:
        """The face that is known to be there, even if this release's detector misses it."""
        if found := self.run(photo).face_at(box):
            return found
        return self._examine(Frame(photo), Detection(0.0, box, UPRIGHT, np.zeros(3)), nullcontext)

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
