"""Made-up households of labelled dogs: how often a pet is named, misnamed, or a stranger taken for one."""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np
from pydantic import BaseModel

from bowlsight.datasets.example import Split
from bowlsight.datasets.store import DataSet, shards_of
from bowlsight.errors import Invalid
from bowlsight.evaluation.readings import LIGHTS, Light, Reading
from bowlsight.identity.calibration import fit_thresholds
from bowlsight.identity.gallery import Gallery
from bowlsight.release import Thresholds

HOUSEHOLDS = 600
LARGEST_HOUSEHOLD = 4
ENROLMENT_PHOTOS = 3
STRANGERS = 25
LEAST_DOGS = LARGEST_HOUSEHOLD + 1


class Rates(BaseModel, frozen=True):
    right: float
    wrong: float
    stranger_named: float


Scorecard = dict[Light, Rates]


@dataclass(frozen=True)
class Household:
    gallery: Gallery
    pets: list[Reading]
    """The photos that were not enrolled."""
    strangers: list[Reading]


def shards_for(split: Split, datasets: Sequence[DataSet]) -> list[str]:
    """Where the split's labelled dogs are. Raises Invalid if they are too few to make households of."""
    enough = sum(photos > ENROLMENT_PHOTOS for dataset in datasets for photos in dataset.albums.get(split, []))
    if enough < LEAST_DOGS:
        raise Invalid(
            f"the {split} split needs {LEAST_DOGS} dogs with {ENROLMENT_PHOTOS + 1} photos each, and has {enough}: "
            f"add some with `bowlsight data add NAME DIR --split {split}`"
        )
    return shards_of(dataset for dataset in datasets if split in dataset.albums)


def score(readings: Sequence[Reading], thresholds: Thresholds) -> Scorecard:
    homes = list(_households(readings))

    def rates(light: Light) -> Rates:
        def answer(home: Household, photo: Reading) -> str | None:
            return home.gallery.name_embeddings([photo.embeddings[light]], thresholds)[0].pet

        pets = [(answer(home, photo), photo.dog) for home in homes for photo in home.pets]
        return Rates(
            right=fmean(said == dog for said, dog in pets),
            wrong=fmean(said not in (None, dog) for said, dog in pets),
            stranger_named=fmean(bool(answer(home, photo)) for home in homes for photo in home.strangers),
        )

    return {light: rates(light) for light in LIGHTS}


def calibrate(readings: Sequence[Reading]) -> Thresholds:
    homes = list(_households(readings))

    def nearest(home: Household, photos: Iterable[Reading], light: Light) -> Iterator[tuple[bool, float, float]]:
        for photo in photos:
            if (embedding := photo.embeddings[light]) is not None and (found := home.gallery.nearest(embedding)):
                yield found[0] == photo.dog, found[1], found[2]

    strangers = [
        np.array([similarity for home in homes for _, similarity, _ in nearest(home, home.strangers, light)] or [1.0])
        for light in LIGHTS
    ]
    pets = [found for home in homes for light in LIGHTS for found in nearest(home, home.pets, light)]
    mixed_up = np.reshape([(similarity, lead) for right, similarity, lead in pets if not right], (-1, 2))
    return fit_thresholds(strangers, mixed_up[:, 0], mixed_up[:, 1], len(pets))


def _households(readings: Sequence[Reading]) -> Iterator[Household]:
    """Drawn from the labels alone, so that every release faces the same ones."""
    rng, photos = random.Random(0), sorted(readings, key=lambda reading: reading.source)
    albums = defaultdict(list)
    for photo in photos:
        albums[photo.dog].append(photo)
    eligible = [dog for dog, album in albums.items() if len(album) > ENROLMENT_PHOTOS]
    for _ in range(HOUSEHOLDS):
        dogs = rng.sample(eligible, rng.randint(1, LARGEST_HOUSEHOLD))
        shuffled = {dog: rng.sample(albums[dog], len(albums[dog])) for dog in dogs}
        enrolled = {
            dog: [day for photo in album[:ENROLMENT_PHOTOS] if (day := photo.embeddings["day"]) is not None]
            for dog, album in shuffled.items()
        }
        asked = [photo for album in shuffled.values() for photo in album[ENROLMENT_PHOTOS:]]
        outsiders = [photo for photo in photos if photo.dog not in shuffled]
        yield Household(Gallery.of(enrolled), asked, rng.choices(outsiders, k=STRANGERS))
