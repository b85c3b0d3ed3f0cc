"""Landmark schemes: what a data set's points are, and which of them swap in a mirror."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Self

from pydantic import BaseModel, Field, model_validator

from bowlsight.release import parsed
from bowlsight.vision import scheme as dogflw


class Scheme(BaseModel, frozen=True, extra="forbid"):
    """Everything but `points` refers to a point by its place there, from 0."""

    points: list[str] = Field(min_length=1)
    pairs: list[tuple[int, int]] | None = None
    """Without them a photo is never mirrored."""
    regions: dict[str, list[int]] = {}
    eye_corners: tuple[int, int] | None = None
    """Errors are measured against their distance. Without them, against the side of the crop."""
    specialists: list[list[int]] = []
    """What each of an ensemble's networks looks at. One whose points are all on one side does the other, mirrored."""

    @model_validator(mode="after")
    def _refers_to_its_points(self) -> Self:
        groups = [*(self.pairs or []), *self.regions.values(), self.eye_corners or (0,), *self.specialists]
        if not all(group and all(0 <= point < len(self.points) for point in group) for group in groups):
            raise ValueError(f"each group should list points from 0 to {len(self.points) - 1}")
        if len(paired := [point for pair in self.pairs or [] for point in pair]) > len(set(paired)):
            raise ValueError("a point can be in only one pair")
        return self

    @classmethod
    def load(cls, path: Path) -> "Scheme":
        return parsed(cls, path.name, lambda _: path.read_text(encoding="utf-8-sig", errors="replace").encode())

    @property
    def mirrored(self) -> list[int]:
        """Each point's twin, or itself."""
        twins = {one: other for pair in self.pairs or [] for one, other in (pair, pair[::-1])}
        return [twins.get(point, point) for point in range(len(self.points))]

    def only(self, point: int) -> "Scheme":
        on_midline = self.pairs is not None and self.mirrored[point] == point
        return Scheme(points=[self.points[point]], pairs=[] if on_midline else None)


def _span(first: int, last: int) -> list[int]:
    return list(range(first, last + 1))


def _facing(*rows: tuple[int, int]) -> list[tuple[int, int]]:
    """Each row is the first and the last of some points that run from one side of the face to the other."""
    return [(point, first + last - point) for first, last in rows for point in range(first, (first + last + 1) // 2)]


DOGFLW = Scheme(
    points=[str(point) for point in range(dogflw.POINTS)],
    pairs=dogflw.PAIRS,
    regions=dogflw.GROUPS,
    eye_corners=(dogflw.OUTER_EYE_CORNERS[0], dogflw.OUTER_EYE_CORNERS[1]),
    specialists=[dogflw.GROUPS["ears"][::2], [14, *dogflw.LEFT_EYE], _span(24, 37), dogflw.GROUPS["mouth"]],
)
IBUG = Scheme(
    points=[str(point) for point in range(68)],
    pairs=[
        *_facing((0, 16), (17, 26), (31, 35), (48, 54), (55, 59), (60, 64), (65, 67)),
        *zip(_span(36, 41), [45, 44, 43, 42, 47, 46], strict=True),
    ],
    regions={
        "jaw": _span(0, 16), "brows": _span(17, 26), "nose": _span(27, 35), "eyes": _span(36, 47),
        "mouth": _span(48, 67),
    },
    eye_corners=(36, 45),
    specialists=[_span(17, 21) + _span(36, 41), _span(27, 35), _span(48, 67)],
)  # fmt: skip
NUMBERED = {len(known.points): known for known in (DOGFLW, IBUG)}


def scheme_of(names: Sequence[str]) -> Scheme:
    """46 numbered points are DogFLW's and 68 are iBUG's. Named points pair up by the words `left` and `right`."""
    if all(name.isdecimal() for name in names):
        return NUMBERED.get(len(names)) or Scheme(points=list(names))
    words = [re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+", name) for name in names]
    places = {tuple(word.lower() for word in name): place for place, name in enumerate(words)}
    twins = {
        place: places.get(tuple({"left": "right", "right": "left"}.get(word, word) for word in name))
        for name, place in places.items()
    }
    pairs = [(one, other) for one, other in twins.items() if other is not None and one < other]
    return Scheme(points=list(names), pairs=pairs if pairs and None not in twins.values() else None)
