"""What a release makes of labelled photos, under each condition."""

import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal

from numpy.random import default_rng

from bowlsight.datasets import store
from bowlsight.datasets.example import Example, Split, in_split
from bowlsight.release import Release
from bowlsight.simulation.backdrops import against, floor
from bowlsight.simulation.camera import at_night
from bowlsight.spread import Spread
from bowlsight.storage import Storage
from bowlsight.vision.face import Findings
from bowlsight.vision.geometry import Floats, Image, move
from bowlsight.vision.pipeline import Pipeline

Condition = Literal["day", "night", "same_scene"]
"""The photo as it is; through a simulated night camera; and with every dog on one floor, as in one home."""
ENROLLED_IN: dict[Condition, Condition] = {"day": "day", "night": "day", "same_scene": "same_scene"}
CONDITIONS = tuple(ENROLLED_IN)


@dataclass(frozen=True)
class View:
    embedding: Floats | None
    """Of the photo's one face, gated or not."""
    rejected: str | None = None
    clarity: float = 1.0

    @property
    def usable(self) -> Floats | None:
        return None if self.rejected else self.embedding


@dataclass(frozen=True)
class Reading:
    source: str
    dog: str
    views: dict[Condition, View]
    fleet: bool = False


def read(pipeline: Pipeline, example: Example) -> Reading:
    day, night = (pipeline.run(photo_in(condition, example)) for condition in ("day", "night"))
    same_scene = _view(day)
    if face := day.portrait():
        crop = against(floor(), face.crop, move(face.landmarks, face.to_crop))
        same_scene = View(pipeline.embed(crop), face.rejected, face.detection.clarity)
    views: dict[Condition, View] = {"day": _view(day), "night": _view(night), "same_scene": same_scene}
    return Reading(example.source, example.dog or "", views, example.fleet)


def photo_in(condition: Condition, example: Example) -> Image:
    image = example.image()
    return at_night(image, default_rng(zlib.crc32(example.photo))) if condition == "night" else image


def read_split(
    storage: Storage, release: Release, shards: Sequence[str], split: Split, spread: Spread
) -> list[Reading]:
    return [reading for shard in spread(partial(_start_worker, storage, release, split), shards) for reading in shard]


def _start_worker(storage: Storage, release: Release, split: Split) -> Callable[[str], list[Reading]]:
    pipeline = Pipeline(release)
    return lambda shard: [read(pipeline, e) for e in in_split(store.load(storage, [shard]), split) if e.dog]


def _view(findings: Findings) -> View:
    face = findings.portrait()
    return View(face.embedding if face else None, findings.unfit_as_portrait(), face.detection.clarity if face else 0)
