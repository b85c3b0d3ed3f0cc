"""Every figure of an evaluation. `bowlsight evaluate` prints it, and the promotion gate compares two."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
from pydantic import BaseModel

from bowlsight.evaluation.households import Role, households
from bowlsight.evaluation.pairs import pair_figures
from bowlsight.evaluation.readings import CONDITIONS, ENROLLED_IN, Condition, Reading
from bowlsight.evaluation.trials import Answer, trials
from bowlsight.release import Thresholds

RESAMPLES = 1000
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

    def flat(self) -> dict[str, float]:
        rates = {
            f"{unit}/{name}": rate.value for unit in ("frames", "visits") for name, rate in getattr(self, unit) if rate
        }
        return {name: value for name, value in self if isinstance(value, float)} | rates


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
    def named(role: Role) -> Rate | None:
        return _rate((answer.dog, bool(answer.names)) for answer in answers if answer.role == role)

    pets = [answer for answer in answers if answer.role == "pet"]
    return Rates(
        right=_rate((pet.dog, pet.names == {pet.dog}) for pet in pets),
        wrong=_rate((pet.dog, bool(pet.names - {pet.dog})) for pet in pets),
        stranger_named=named("stranger"),
        look_alike_named=named("look_alike"),
    )


def _rate(outcomes: Iterable[tuple[str, bool]]) -> Rate | None:
    counts = Counter(outcomes)
    if not counts:
        return None
    dogs = sorted({dog for dog, _ in counts})
    yes, no = (np.array([counts[dog, outcome] for dog in dogs]) for outcome in (True, False))
    drawn = np.random.default_rng(0).integers(len(dogs), size=(RESAMPLES, len(dogs)))
    low, high = np.percentile(yes[drawn].sum(axis=1) / (yes + no)[drawn].sum(axis=1), [2.5, 97.5])
    return Rate(value=yes.sum() / (yes + no).sum(), low=low, high=high)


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
