"""A challenger beside the live release, on the same dogs in the same households."""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from bowlsight.datasets.example import Example
from bowlsight.evaluation.households import ENROLMENT_PHOTOS, LEAST_DOGS, Household, households
from bowlsight.evaluation.mistakes import Mistake, mistakes, surest
from bowlsight.evaluation.paired import Difference, Measure, paired
from bowlsight.evaluation.readings import CONDITIONS, Condition, Reading
from bowlsight.evaluation.scorecard import outcomes
from bowlsight.evaluation.trials import Answer, trials
from bowlsight.release import Release, Thresholds
from bowlsight.vision.pipeline import Pipeline

MEASURES: tuple[Measure, ...] = ("right", "wrong", "stranger_named")
TIMED_PHOTOS = 60


@dataclass(frozen=True)
class Side:
    readings: Sequence[Reading]
    thresholds: Thresholds

    @cached_property
    def homes(self) -> list[Household]:
        return list(households(self.readings))

    def frames(self, condition: Condition) -> list[Answer]:
        return [answer for trial in trials(self.homes, condition, self.thresholds) for answer in trial.frames()]

    def facing(self, homes: Sequence[Household]) -> Iterator[Household]:
        """Another side's households, with its look-alikes, as this side reads their photos."""
        ours = {reading.source: reading for reading in self.readings}
        for home in homes:
            enrolled = {dog: [ours[photo.source] for photo in album] for dog, album in home.enrolled.items()}
            yield Household(enrolled, [(role, [ours[p.source] for p in photos]) for role, photos in home.callers])

    def own_dogs(self) -> "Side":
        return Side([reading for reading in self.readings if reading.fleet], self.thresholds)


def differences(new: Side, old: Side) -> Iterator[Difference]:
    """In the rates for single frames. A look-alike is one to the release that it calls on."""
    answers = {condition: (new.frames(condition), old.frames(condition)) for condition in CONDITIONS}
    slices = {condition.replace("_", " "): pair for condition, pair in answers.items()}
    albums = Counter(reading.dog for reading in new.own_dogs().readings)
    if sum(photos > ENROLMENT_PHOTOS for photos in albums.values()) >= LEAST_DOGS:
        slices["fleet"] = new.own_dogs().frames("day"), old.own_dogs().frames("day")
    for name, (ours, theirs) in slices.items():
        for measure in MEASURES:
            yield from paired(name, measure, outcomes(ours, measure), outcomes(theirs, measure))
    ours, theirs = ([answer for pair in answers.values() for answer in pair[side]] for side in (0, 1))
    yield from paired("all", "look_alike_named", *(outcomes(side, "look_alike_named") for side in (ours, theirs)))


def latency(new: Release, old: Release, examples: Sequence[Example]) -> list[Difference]:
    """Turn about, and in processor time, so that a busy machine slows neither."""
    pipelines = [Pipeline(new), Pipeline(old)]
    times: list[list[tuple[str, float]]] = [[], []]
    for example in [examples[0], *examples[:TIMED_PHOTOS]]:
        image = example.image()
        for pipeline, taken in zip(pipelines, times, strict=True):
            start = time.thread_time()
            pipeline.run(image)
            taken.append((example.source, 1000 * (time.thread_time() - start)))
    return paired("all", "milliseconds", times[0][1:], times[1][1:])


def new_mistakes(new: Side, old: Side) -> list[Mistake]:
    """Those that the live release does not make. The fleet's photos are never copied out, so theirs are left out."""
    known = {mistake.key for mistake in mistakes(list(old.facing(new.homes)), old.thresholds)}
    return surest(
        mistake
        for mistake in mistakes(new.homes, new.thresholds)
        if mistake.key not in known and not any(photo.fleet for photo in (mistake.photo, *mistake.taken_for))
    )
