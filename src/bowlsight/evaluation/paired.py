"""The difference between two releases on the same cases, and whether it is more than noise."""

import math
from collections.abc import Iterable, Sequence
from typing import Literal

import numpy as np
from pydantic import BaseModel

from bowlsight.vision.geometry import Floats

Measure = Literal["right", "wrong", "stranger_named", "look_alike_named", "accuracy", "mislabelled", "milliseconds"]
Outcomes = Iterable[tuple[str, float]]
"""Each with its group. Those of a group, such as one dog's, are not independent, and are resampled together."""

RESAMPLES = 2000
INTERVAL = 0.5, 99.5
"""Wide, since a verdict rests on a dozen of these."""
TOLERANCES: dict[Measure, float] = {
    "right": 0.02,
    "wrong": 0.003,
    "stranger_named": 0.01,
    "look_alike_named": 0.05,
    "accuracy": 0.02,
    "mislabelled": 0.02,
}
"""A larger loss counts even where there are too few cases to be sure of it."""
SAME_SPEED = 0.1


class Difference(BaseModel, frozen=True):
    slice: str
    measure: Measure
    new: float
    old: float
    low: float
    high: float
    """The interval of new minus old."""

    @property
    def verdict(self) -> Literal["worse", "better", "level"]:
        sign = 1 if self.measure in ("right", "accuracy") else -1
        least, most = sorted([sign * self.low, sign * self.high])
        slack = SAME_SPEED * self.old if self.measure == "milliseconds" else 0
        if most < -slack or sign * (self.old - self.new) > TOLERANCES.get(self.measure, math.inf):
            return "worse"
        return "better" if least > slack else "level"

    def __str__(self) -> str:
        return f"{self.slice} {self.measure.replace('_', ' ')} {self.new:.3f} against {self.old:.3f}"


def paired(slice: str, measure: Measure, new: Outcomes, old: Outcomes) -> list[Difference]:
    """One difference, or none if either side has no case."""
    sides = [list(new), list(old)]
    if not all(sides):
        return []
    groups = sorted({group for side in sides for group, _ in side})
    (new_value, new_means), (old_value, old_means) = (resampled(side, groups) for side in sides)
    low, high = np.percentile(new_means - old_means, INTERVAL)
    return [Difference(slice=slice, measure=measure, new=new_value, old=old_value, low=low, high=high)]


def resampled(outcomes: Outcomes, groups: Sequence[str]) -> tuple[float, Floats]:
    """The mean, and the means of many draws of the groups. The same groups are always drawn alike."""
    places, (sums, counts) = {group: place for place, group in enumerate(groups)}, np.zeros((2, len(groups)))
    for group, value in outcomes:
        sums[places[group]] += value
        counts[places[group]] += 1
    drawn = np.random.default_rng(0).integers(len(groups), size=(RESAMPLES, len(groups)))
    return sums.sum() / counts.sum(), sums[drawn].sum(axis=1) / np.maximum(counts[drawn].sum(axis=1), 1)


def as_markdown(differences: Sequence[Difference]) -> str:
    rows = [
        f"| {d.slice} | {d.measure.replace('_', ' ')} | {d.new:.3f} | {d.old:.3f} "
        f"| {d.low:+.3f} to {d.high:+.3f} | {d.verdict} |"
        for d in differences
    ]
    return "\n".join(["| Slice | Figure | New | Live | Difference, 99% | |", "|---|---|---|---|---|---|", *rows])
