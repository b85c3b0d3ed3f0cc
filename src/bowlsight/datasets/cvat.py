"""CVAT's XML for images, with each face as a skeleton or as one shape of points."""

from collections.abc import Sequence
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError

import numpy as np
from defusedxml.ElementTree import parse

from bowlsight.datasets.keypoints import OCCLUDED, UNLABELLED, VISIBLE, Marked
from bowlsight.errors import Invalid

Points = dict[str, tuple[float, float, int]]


def read_cvat(path: Path) -> tuple[Sequence[str], list[Marked]]:
    """The points' names, and the faces."""
    try:
        shapes = [
            (image, shape, _points(shape))
            for image in parse(path).iterfind("image")
            for shape in image
            if shape.tag in ("skeleton", "points")
        ]
        names = list(dict.fromkeys(name for _, _, points in shapes for name in points))
        if not names:
            raise Invalid(f'{path} has no skeletons or points: export it as "CVAT for images"')
        if all(name.isdecimal() for name in names):
            names.sort(key=int)
        return names, [_marked(image, shape, points, names) for image, shape, points in shapes]
    except (ParseError, ValueError, LookupError) as error:
        raise Invalid(f"{path} is not a CVAT file: {error!r}") from None


def _points(shape: Element) -> Points:
    if shape.tag == "skeleton":
        return {point.attrib["label"]: _places(point)[0] for point in shape.iterfind("points")}
    return {str(number): place for number, place in enumerate(_places(shape))}


def _places(shape: Element) -> list[tuple[float, float, int]]:
    seen = UNLABELLED if shape.get("outside") == "1" else OCCLUDED if shape.get("occluded") == "1" else VISIBLE
    return [(float(x), float(y), seen) for x, y in (pair.split(",") for pair in shape.attrib["points"].split(";"))]


def _marked(image: Element, shape: Element, points: Points, names: Sequence[str]) -> Marked:
    # A shape of points has only their order, so with one missing there is no telling which is which.
    rows = [points.get(name, (0, 0, UNLABELLED)) for name in names] if shape.tag == "skeleton" else [*points.values()]
    said = {attribute.get("name"): attribute.text for attribute in shape.iterfind("attribute")}
    size = int(image.attrib["width"]), int(image.attrib["height"])
    return Marked(image.attrib["name"], np.array(rows, dtype=float), size, said.get("breed"), said.get("ears"))
