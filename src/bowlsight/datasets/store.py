"""Registered data sets: Parquet shards named by their content, and one small file that lists them."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace

from pydantic import BaseModel

from bowlsight.datasets.example import Example, Split
from bowlsight.datasets.schemes import DOGFLW, Scheme
from bowlsight.errors import Invalid, NotFound
from bowlsight.households.objects import FOR_TRAINING
from bowlsight.release import Trainable
from bowlsight.spread import batched
from bowlsight.storage import Storage
from bowlsight.storage.names import checked_id
from bowlsight.storage.parquet import from_parquet, to_parquet

PHOTOS_PER_SHARD = 256


class DataSet(BaseModel, frozen=True):
    name: str
    shards: list[str]
    photos: dict[str, int]
    """By split."""
    albums: dict[Split, list[int]]
    """How many photos each dog has, by split."""
    with_landmarks: int
    with_labels: int = 0
    scheme: Scheme = DOGFLW

    def __str__(self) -> str:
        photos = ", ".join(f"{count} {split}" for split, count in self.photos.items())
        labelled = f"; with an emotion: {self.with_labels}" if self.with_labels else ""
        dogs = sum(map(len, self.albums.values()))
        return (
            f"{self.name}: photos: {photos}; named dogs: {dogs}; photos with landmarks: {self.with_landmarks}"
            + labelled
        )


def register(storage: Storage, name: str, examples: Iterable[Example], scheme: Scheme = DOGFLW) -> DataSet:
    """Store the examples under a name, in place of what had that name. Runs in progress keep their shards."""
    key, shards, with_landmarks, with_labels = _index_key(name), [], 0, 0
    dogs: dict[Split, Counter[str]] = defaultdict(Counter)
    photos: Counter[str] = Counter()
    for batch in batched(examples, PHOTOS_PER_SHARD):
        data = to_parquet([asdict(_qualified(example, name)) for example in batch])
        shards.append(f"datasets/shards/{hashlib.sha256(data).hexdigest()}.parquet")
        storage.put(shards[-1], data)
        photos.update(example.split for example in batch)
        for example in batch:
            if example.dog:
                dogs[example.split][example.dog] += 1
        with_landmarks += sum(example.landmarks is not None for example in batch)
        with_labels += sum(example.label is not None for example in batch)
    if not shards:
        raise Invalid(f"no readable photo was found for the data set {name}")
    albums = {split: list(counts.values()) for split, counts in dogs.items()}
    dataset = DataSet(
        name=name, shards=shards, photos=photos, albums=albums, with_landmarks=with_landmarks, with_labels=with_labels,
        scheme=scheme,
    )  # fmt: skip
    storage.put(key, dataset.model_dump_json().encode())
    return dataset


def registered(storage: Storage) -> list[DataSet]:
    return [DataSet.model_validate_json(storage.get(entry.key).data) for entry in storage.list("datasets/index/")]


def find(storage: Storage, names: Sequence[str]) -> list[DataSet]:
    """The named data sets, or all if none is named."""
    known = {dataset.name: dataset for dataset in registered(storage)}
    if not known:
        raise NotFound("no data set is registered: add one with `bowlsight data add`")
    if missing := [name for name in names if name not in known]:
        raise NotFound(f"there is no data set {', '.join(missing)}; registered: {', '.join(known)}")
    return [known[name] for name in dict.fromkeys(names or known)]


def shards_of(datasets: Iterable[DataSet]) -> list[str]:
    return [shard for dataset in datasets for shard in dataset.shards]


def for_part(part: Trainable, datasets: Sequence[DataSet], has_teacher: bool) -> list[DataSet]:
    """Those that are worth reading for it. The pipeline knows only DogFLW's points."""
    if part == "emotion":
        return [dataset for dataset in datasets if dataset.with_labels or has_teacher]
    return [dataset for dataset in datasets if dataset.scheme == DOGFLW]


def load(storage: Storage, shards: Iterable[str]) -> list[Example]:
    """A household can take its shards back at any moment."""
    examples = []
    for shard in shards:
        try:
            examples += [Example(**row) for row in from_parquet(storage.get(shard).data)]
        except NotFound:
            if not shard.startswith(FOR_TRAINING):
                raise
    return examples


def _index_key(name: str) -> str:
    return f"datasets/index/{checked_id(name, 'data set')}.json"


def _qualified(example: Example, name: str) -> Example:
    """Two data sets can each have a Rex."""
    dog, clip = (own and f"{name}/{own}" for own in (example.dog, example.clip))
    return replace(example, source=f"{name}/{example.source}", dog=dog, clip=clip)
