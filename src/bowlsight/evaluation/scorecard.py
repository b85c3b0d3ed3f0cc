"""Every figure of an evaluation. `bowlsight evaluate` prints it, and the promotion gate counts in the same way."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from pydantic import BaseModel

from bowlsight.evaluation.households import Role, households
from bowlsight.evaluation.paired import resampled
from bowlsight.evaluation.pairs import pair_figures
from bowlsight.evaluation.readings import CONDITIONS, ENROLLED_IN, Condition, Reading
from bowlsight.evaluation.trials import Answer, trials
from bowlsight.release import Thresholds

ROLES: dict[str, Role] = {
    "right": "pet",
    "wrong": "pet",
    "stranger_named": "stranger",
    "look_alike_named": "look_alike",
}
MAX_PAIRED_PHOTOS = 4000


class Rate(BaseModel, frozen=True):
    """With a 95% interval from resampling dogs, since the photos of one dog are not independent."""

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.value:.3f} ({self.low:.3f} to {self.high:.3f})"


class Rates(BaseModel, frozen=True):
    """A rate is None where no dog could play the part."""

    right: Rate | None
    wrong: Rate | None
    stranger_named: Rate | None
    look_alike_named: Rate | None


class Figures(BaseModel, frozen=True):
    found: float
    """The share of photos with one face, gated or not. Rank-1 and the equal error rate are over those."""
    rank1: float | None
    eer: float | None
    frames: Rates
    visits: Rates
    rejections: dict[str, int]


Scorecard = dict[Condition, Figures]


def score(readings: Sequence[Reading], thresholds: Thresholds) -> Scorecard:
    homes = list(households(readings))

    def figures(condition: Condition) -> Figures:
        tried, views = list(trials(homes, condition, thresholds)), [photo.views[condition] for photo in readings]
        rank1, eer = _pairs(readings, condition)
        return Figures(
            found=sum(view.embedding is not None for view in views) / len(views),
            rank1=rank1,
            eer=eer,
            frames=rates([answer for trial in tried for answer in trial.frames()]),
            visits=rates([trial.visit() for trial in tried]),
            rejections=Counter(view.rejected for view in views if view.rejected),
        )

    return {condition: figures(condition) for condition in CONDITIONS}


def rates(answers: Sequence[Answer]) -> Rates:
    return Rates(**{measure: _rate(outcomes(answers, measure)) for measure in Rates.model_fields})


def outcomes(answers: Sequence[Answer], measure: str) -> list[tuple[str, float]]:
    """For each answer that bears on the measure, its dog and whether it counts."""
    role = ROLES[measure]
    if measure == "right":
        return [(answer.dog, answer.names == {answer.dog}) for answer in answers if answer.role == role]
    return [(answer.dog, bool(answer.names - {answer.dog})) for answer in answers if answer.role == role]


def _rate(found: Sequence[tuple[str, float]]) -> Rate | None:
    if not found:
        return None
    value, means = resampled(found, sorted({dog for dog, _ in found}))
    low, high = np.percentile(means, [2.5, 97.5])
    return Rate(value=value, low=low, high=high)


def _pairs(readings: Sequence[Reading], condition: Condition) -> tuple[float, float] | tuple[None, None]:
    seen = [
        (query, known, photo.dog)
        for photo in sorted(readings, key=lambda photo: photo.source)[:MAX_PAIRED_PHOTOS]
        if (query := photo.views[condition].embedding) is not None
        and (known := photo.views[ENROLLED_IN[condition]].embedding) is not None
    ]
    dogs = [dog for _, _, dog in seen]
    if not 1 < len(set(dogs)) < len(dogs):  # no pair of two dogs, or no pair of one
        return None, None
    return pair_figures(np.array([query for query, _, _ in seen]), np.array([known for _, known, _ in seen]), dogs)
