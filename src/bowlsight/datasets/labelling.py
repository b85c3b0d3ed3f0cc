"""A model's landmarks for a folder of photos, as a COCO file for people to correct."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Literal

import numpy as np
from pydantic import BaseModel

from bowlsight.datasets.coco import to_coco
from bowlsight.datasets.keypoints import OCCLUDED, VISIBLE, Marked
from bowlsight.datasets.schemes import DOGFLW, Scheme
from bowlsight.errors import Invalid
from bowlsight.release import SingleModel
from bowlsight.vision.face import Stage
from bowlsight.vision.geometry import Floats, Image, move_back, warp
from bowlsight.vision.landmarks import framing
from bowlsight.vision.photos import decode, photos_in, read_photo
from bowlsight.vision.pipeline import Pipeline
from bowlsight.vision.runtime import Model
from bowlsight.vision.scheme import box_around


class Spec(BaseModel, frozen=True, extra="forbid"):
    format: Literal[1] = 1
    scheme: Scheme
    sees: Literal["face", "photo"]


class LandmarkModel(SingleModel[Spec]):
    """One that a study trained, for any scheme."""

    STEM, SPEC = "landmarks", Spec


def label(folder: Path, pipeline: Pipeline, own: LandmarkModel | None, on_skip: Callable[[Path, str], None]) -> str:
    """The pipeline finds the faces, and their landmarks too unless there is a model of one's own."""
    network, faces, sizes = own and Model(own.onnx), [], {}

    def landmarks(image: Image) -> Iterator[Floats]:
        if own and network and own.spec.sees == "photo":
            yield _within(network, image, np.array([0, 0, *image.shape[1::-1]]))
            return
        for face in pipeline.run(image).faces:
            if face.rejected != Stage.DETECTION:
                yield _within(network, image, box_around(face.landmarks)) if network else face.landmarks

    for path in photos_in(folder):
        try:
            image = decode(read_photo(path))
        except Invalid as error:
            on_skip(path, str(error))
            continue
        sizes[name := path.relative_to(folder).as_posix()] = size = image.shape[1], image.shape[0]
        for points in landmarks(image):
            inside = ((points >= 0) & (points < size)).all(axis=1)
            faces.append(Marked(name, np.column_stack([points, np.where(inside, VISIBLE, OCCLUDED)])))
    if not sizes:
        raise Invalid(f"{folder} has no readable photo")
    return to_coco((own.spec.scheme if own else DOGFLW).points, faces, sizes)


def _within(network: Model, image: Image, box: Floats) -> Floats:
    transform = framing(box, 0, network.size)
    return move_back(network(warp(image, transform, network.size, network.size)), transform)
