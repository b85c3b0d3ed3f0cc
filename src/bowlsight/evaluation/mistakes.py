"""Wrong names, for people to look at."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from bowlsight.datasets.example import Example
from bowlsight.evaluation.households import Household
from bowlsight.evaluation.readings import Condition, Reading, photo_in
from bowlsight.evaluation.trials import trials
from bowlsight.release import Thresholds
from bowlsight.vision.geometry import Image, rescale

SHOWN = 12
HEIGHT = 128


@dataclass(frozen=True)
class Mistake:
    similarity: float
    condition: Condition
    photo: Reading
    taken_for: Sequence[Reading]

    @property
    def key(self) -> tuple[str, str, str]:
        return self.photo.source, self.condition, self.taken_for[0].dog

    def pictures(self, example: Callable[[str], Example]) -> list[Image]:
        """The photo, then those of the pet that it was taken for. `example` fetches a photo by its source."""
        images = [photo_in(self.condition, example(self.photo.source))]
        images += [example(enrolled.source).image() for enrolled in self.taken_for]
        return [rescale(image, HEIGHT / len(image)) for image in images]

    def strip(self, example: Callable[[str], Example]) -> Image:
        photo, *enrolled = self.pictures(example)
        return np.hstack([photo, np.full((HEIGHT, HEIGHT // 4, 3), 255, np.uint8), *enrolled])

    def __str__(self) -> str:
        source, condition, dog = self.key
        return f"{source}, by {condition}, was taken for {dog} at {self.similarity:.2f}"


def mistakes(homes: Sequence[Household], thresholds: Thresholds) -> list[Mistake]:
    return [
        Mistake(match.similarity or 0, condition, photo, trial.home.enrolled[match.pet])
        for condition in ("day", "night")
        for trial in trials(homes, condition, thresholds)
        for photo, match in zip(trial.photos, trial.matches, strict=True)
        if match.pet and match.pet != photo.dog
    ]


def surest(found: Iterable[Mistake]) -> list[Mistake]:
    """One for each pair of dogs."""
    by_pair = {frozenset([m.photo.dog, m.taken_for[0].dog]): m for m in sorted(found, key=lambda m: m.similarity)}
    return sorted(by_pair.values(), key=lambda mistake: -mistake.similarity)[:SHOWN]
