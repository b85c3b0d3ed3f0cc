"""Freezes what a training run will see, and refuses one that could not finish."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from pydantic import BaseModel

from bowlsight.datasets import store
from bowlsight.datasets.example import Split
from bowlsight.datasets.preprocess import preprocess
from bowlsight.errors import Invalid
from bowlsight.release import Release, Trainable, digest_of
from bowlsight.spread import Spread
from bowlsight.storage import Storage
from bowlsight.storage.parquet import to_parquet
from bowlsight.vision.pipeline import Pipeline


@dataclass(frozen=True)
class Row:
    source: str
    content: str
    """The digest of the photo, as it is trained on."""
    split: Split
    dog: str | None
    label: str | None
    has_landmarks: bool
    rejected: str | None


class Manifest(BaseModel, frozen=True):
    key: str
    """Of the Parquet file that lists every photo, with the reason if it was left out."""
    digest: str
    shards: list[str]
    photos: int
    rejections: dict[str, int]

    def __str__(self) -> str:
        reasons = ", ".join(f"{reason} {count}" for reason, count in self.rejections.items())
        return f"{self.photos} photos; left out: {reasons or 'none'}"


def freeze(
    storage: Storage, run: str, part: Trainable, base: Release, shards: Sequence[str], spread: Spread
) -> Manifest:
    listed = dict(spread(partial(_start_worker, storage, part, base), shards))
    rows = sorted((row for shard in listed.values() for row in shard), key=lambda row: row.source)
    _check(part, [row for row in rows if not row.rejected])
    storage.put(key := f"training/{run}/manifest.parquet", to_parquet([vars(row) for row in rows]))
    return Manifest(
        key=key,
        digest=digest_of(repr(rows).encode()),
        shards=sorted(filter(listed.get, listed), key=lambda shard: listed[shard][0].source),
        photos=len(rows),
        rejections=Counter(row.rejected for row in rows if row.rejected),
    )


def _start_worker(storage: Storage, part: Trainable, base: Release) -> Callable[[str], tuple[str, list[Row]]]:
    pipeline = Pipeline(base)

    def rows(shard: str) -> tuple[str, list[Row]]:
        examples = store.load(storage, [key := preprocess(storage, pipeline, part, shard)])
        return key, [
            Row(e.source, digest_of(e.photo), e.split, e.dog, e.label, bool(e.landmarks), e.rejected) for e in examples
        ]

    return rows


def _check(part: Trainable, usable: Sequence[Row]) -> None:
    for split in ("train", "val"):
        rows = [row for row in usable if row.split == split]
        albums = Counter(row.dog for row in rows if row.dog)
        if part == "embedder" and sum(photos >= 2 for photos in albums.values()) < 2:
            raise Invalid(f"the embedder needs two or more dogs, with two usable photos each, in the {split} split")
        if part == "emotion" and len({row.label for row in rows if row.label}) < 2:
            raise Invalid(f"the emotion model needs faces with two or more labels in the {split} split")
        if part in ("detector", "landmarks") and not any(row.has_landmarks for row in rows):
            raise Invalid(f"the {part} model needs photos with landmarks in the {split} split: add a dogflw data set")
