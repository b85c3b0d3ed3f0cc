"""Made-up households of labelled dogs, each with its pets, some strangers and some look-alikes."""

import math
import random
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from bowlsight.datasets.example import Split
from bowlsight.datasets.store import DataSet, shards_of
from bowlsight.errors import Invalid
from bowlsight.evaluation.readings import ENROLLED_IN, Condition, Reading
from bowlsight.identity.gallery import Gallery

HOUSEHOLDS = 500
LARGEST_HOUSEHOLD = 4
ENROLMENT_PHOTOS = 3
STRANGERS, LOOK_ALIKES = 9, 1
"""Dogs from outside, for each household."""
MOST_ALIKE = 0.1
"""A look-alike is in this share of the other dogs that the release finds nearest to one of the pets."""
FRAMES_PER_VISIT = 3
LEAST_DOGS = LARGEST_HOUSEHOLD + 1

Role = Literal["pet", "stranger", "look_alike"]


@dataclass(frozen=True)
class Household:
    enrolled: Mapping[str, Sequence[Reading]]
    callers: list[tuple[Role, list[Reading]]]
    """Who comes to the bowl, with the photos of that visit. None of them was enrolled."""

    def gallery(self, condition: Condition) -> Gallery:
        return _gallery(self.enrolled, ENROLLED_IN[condition])


def households(readings: Sequence[Reading]) -> Iterator[Household]:
    """Pets and strangers are drawn from the labels alone, so every release faces the same ones."""
    albums = defaultdict(list)
    for photo in sorted(readings, key=lambda reading: reading.source):
        albums[photo.dog].append(photo)
    enrol = min(ENROLMENT_PHOTOS, max(map(len, albums.values()), default=0) - 1)
    if len(albums) < 2 or enrol < 1:
        raise Invalid("an evaluation needs two or more dogs, and two photos of at least one of them")
    eligible = [dog for dog, album in albums.items() if len(album) > enrol]
    likeness = _gallery(albums, "day").directions

    for seed in range(HOUSEHOLDS):
        rng = random.Random(seed)
        dogs = rng.sample(eligible, rng.randint(1, min(LARGEST_HOUSEHOLD, len(eligible))))
        pets = {dog: rng.sample(albums[dog], len(albums[dog])) for dog in dogs}
        callers: list[tuple[Role, list[Reading]]] = [
            ("pet", album[enrol:][:FRAMES_PER_VISIT]) for album in pets.values()
        ]
        others = [dog for dog in albums if dog not in pets]
        ours = Gallery({dog: likeness.get(dog) for dog in pets})
        nearness = {dog: found[1] for dog in others if dog in likeness and (found := ours.nearest(likeness[dog]))}
        alike = sorted(nearness, key=nearness.__getitem__, reverse=True)[: math.ceil(MOST_ALIKE * len(others))]
        callers += [("stranger", visit) for visit in _visits(others, STRANGERS, albums, rng)]
        callers += [("look_alike", visit) for visit in _visits(alike, LOOK_ALIKES, albums, rng)]
        yield Household({dog: album[:enrol] for dog, album in pets.items()}, callers)


def shards_for(split: Split, datasets: Sequence[DataSet]) -> list[str]:
    """Where the split's labelled dogs are. Raises Invalid if they are too few to base a release on."""
    enough = sum(photos > ENROLMENT_PHOTOS for dataset in datasets for photos in dataset.albums.get(split, []))
    if enough < LEAST_DOGS:
        raise Invalid(
            f"the {split} split needs {LEAST_DOGS} dogs with {ENROLMENT_PHOTOS + 1} photos each, and has {enough}: "
            f"add some with `bowlsight data add NAME DIR --split {split}`"
        )
    return shards_of(dataset for dataset in datasets if split in dataset.albums)


def _visits(
    dogs: Sequence[str], count: int, albums: Mapping[str, list[Reading]], rng: random.Random
) -> list[list[Reading]]:
    chosen = rng.choices(dogs, k=count) if dogs else []
    return [rng.sample(albums[dog], min(FRAMES_PER_VISIT, len(albums[dog]))) for dog in chosen]


def _gallery(albums: Mapping[str, Sequence[Reading]], condition: Condition) -> Gallery:
    views = {dog: [photo.views[condition].usable for photo in album] for dog, album in albums.items()}
    return Gallery.of({dog: [vector for vector in vectors if vector is not None] for dog, vectors in views.items()})
