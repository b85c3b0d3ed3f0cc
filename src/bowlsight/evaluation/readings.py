"""What a release makes of labelled photos, by day and through a simulated night camera."""

import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal

from numpy.random import default_rng

from bowlsight.datasets import store
from bowlsight.datasets.example import Split, in_split
from bowlsight.release import Release
from bowlsight.simulation.camera import at_night
from bowlsight.spread import Spread
from bowlsight.storage import Storage
from bowlsight.vision.geometry import Floats, Image
from bowlsight.vision.pipeline import Pipeline

Light = Literal["day", "night"]
LIGHTS: tuple[Light, ...] = ("day", "night")


@dataclass(frozen=True)
class Reading:
    source: str
    dog: str
    embeddings: dict[Light, Floats | None]
    """None where no face passed the gates."""


def read_split(
    storage: Storage, release: Release, shards: Sequence[str], split: Split, spread: Spread
) -> list[Reading]:
    return [reading for shard in spread(partial(_start_worker, storage, release, split), shards) for reading in shard]


def _start_worker(storage: Storage, release: Release, split: Split) -> Callable[[str], list[Reading]]:
    pipeline = Pipeline(release)

    def embedding(image: Image) -> Floats | None:
        face = pipeline.run(image).portrait()
        return face.embedding if face and not face.rejected else None

    def read(shard: str) -> list[Reading]:
        readings = []
        for example in in_split(store.load(storage, [shard]), split):
            if example.dog:
                day = example.image()
                night = at_night(day, default_rng(zlib.crc32(example.photo)))
                readings.append(
                    Reading(example.source, example.dog, {"day": embedding(day), "night": embedding(night)})
                )
        return readings

    return read
