"""COCO keypoint files, read and written."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel, Field, ValidationError

from bowlsight.datasets.keypoints import Marked
from bowlsight.errors import Invalid
from bowlsight.vision.scheme import box_around


class Photo(BaseModel):
    id: int | str
    file_name: str = Field(pattern=r"^[^\x00]+$")
    width: int = 0
    height: int = 0


class Category(BaseModel):
    id: int
    name: str = ""
    keypoints: tuple[str, ...] = ()
    skeleton: list[list[int]] = []


class Annotation(BaseModel):
    id: int | str = 0
    image_id: int | str
    category_id: int
    keypoints: list[float] = []
    num_keypoints: int = 0
    bbox: list[float] = []
    area: float = 0
    iscrowd: int = 0
    attributes: dict[str, Any] = {}


class Coco(BaseModel):
    images: list[Photo]
    categories: list[Category]
    annotations: list[Annotation]


def read_coco(path: Path) -> tuple[Sequence[str], list[Marked]]:
    """The points' names, and the faces."""
    try:
        coco = Coco.model_validate_json(path.read_text(encoding="utf-8-sig"))
    except ValidationError as error:
        first = error.errors()[0]
        raise Invalid(f"{path} is not a COCO file: {'.'.join(map(str, first['loc']))}: {first['msg']}") from None
    except UnicodeError:
        raise Invalid(f"{path} is not UTF-8 text") from None
    photos, names = {photo.id: photo for photo in coco.images}, {kind.id: kind.keypoints for kind in coco.categories}
    labelled = [found for found in coco.annotations if any(found.keypoints) and not found.iscrowd]
    used = {names.get(found.category_id, ()) for found in labelled}
    if len(used) != 1 or not (points := used.pop()):
        raise Invalid(f"{path} should have annotations with keypoints, all of one list of `keypoints` in `categories`")
    for found in labelled:
        if found.image_id not in photos or len(found.keypoints) != 3 * len(points):
            raise Invalid(f"{path}: annotation {found.id} needs a listed image and {3 * len(points)} keypoint values")
    return points, [_marked(photos[found.image_id], found) for found in labelled]


def to_coco(points: Sequence[str], faces: Sequence[Marked], photos: dict[str, tuple[int, int]]) -> str:
    """`photos` has the size of each, those with no face included: somebody may want to add one."""
    ids = {name: number for number, name in enumerate(photos, 1)}
    return Coco(
        images=[Photo(id=ids[name], file_name=name, width=x, height=y) for name, (x, y) in photos.items()],
        categories=[Category(id=1, name="dog face", keypoints=tuple(points))],
        annotations=[_annotation(number, ids[face.photo], face) for number, face in enumerate(faces, 1)],
    ).model_dump_json()


def _marked(photo: Photo, found: Annotation) -> Marked:
    size = (photo.width, photo.height) if photo.width and photo.height else None
    breed, ears = (str(found.attributes.get(name) or "") or None for name in ("breed", "ears"))
    return Marked(photo.file_name.replace("\\", "/"), np.reshape(found.keypoints, (-1, 3)), size, breed, ears)


def _annotation(number: int, photo: int, face: Marked) -> Annotation:
    left, top, right, bottom = box_around(face.points[:, :2]).round().tolist()
    return Annotation(
        id=number, image_id=photo, category_id=1, keypoints=face.points.round(2).ravel().tolist(),
        num_keypoints=len(face.points), bbox=[left, top, right - left, bottom - top],
        area=(right - left) * (bottom - top),
    )  # fmt: skip
