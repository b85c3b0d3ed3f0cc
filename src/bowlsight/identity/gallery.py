"""A household's pets as mean embeddings, and the rule that names a face."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np

from bowlsight.release import Thresholds
from bowlsight.vision.face import Face
from bowlsight.vision.geometry import Floats, unit

CALIBRATED_PHOTOS = 3
"""Thresholds are fitted on galleries with so many photos of each pet."""


class Doubt(StrEnum):
    """Why a face or a visit has no name."""

    NO_USABLE_FACE = "no_usable_face"
    NOTHING_ENROLLED = "nothing_enrolled"
    BELOW_THRESHOLD = "below_threshold"
    CLOSE_CALL = "close_call"
    PET_NOT_COMPARABLE = "pet_not_comparable"
    PET_SEEN_BESIDE = "pet_seen_beside"
    OUTVOTED = "outvoted"
    NOT_OURS = "not_ours"


@dataclass(frozen=True)
class Match:
    doubt: str | None
    nearest: str | None = None
    similarity: float | None = None
    runner_up: str | None = None
    runner_up_similarity: float | None = None

    @property
    def pet(self) -> str | None:
        return None if self.doubt else self.nearest

    def standing(self, pet: str) -> tuple[float, float]:
        """A pet's similarity and its lead over every other. For one in third place or lower, at most that."""
        first, second = (-1.0 if score is None else score for score in (self.similarity, self.runner_up_similarity))
        return (first, first - second) if pet == self.nearest else (second, second - first)


@dataclass(frozen=True)
class Gallery:
    means: Mapping[str, Floats | None]
    """None for a pet with no usable photo."""

    @classmethod
    def of(cls, embeddings: Mapping[str, Sequence[Floats]]) -> "Gallery":
        return cls({pet: _mean(vectors) if len(vectors) else None for pet, vectors in embeddings.items()})

    @property
    def unseen(self) -> list[str]:
        return [pet for pet, mean in self.means.items() if mean is None]

    @property
    def directions(self) -> dict[str, Floats]:
        """The plain unit mean of each pet that can be compared."""
        return {pet: unit(mean) for pet, mean in self.means.items() if mean is not None}

    def nearest(self, embedding: Floats) -> tuple[str, float, float] | None:
        """The nearest pet, its similarity, and its lead over the next."""
        match = self.match(embedding, Thresholds())
        return (match.nearest, *match.standing(match.nearest)) if match.nearest else None

    def match(self, embedding: Floats | None, thresholds: Thresholds) -> Match:
        if embedding is None:
            return Match(Doubt.NO_USABLE_FACE)
        means = self.means if thresholds.discount_large_albums else self.directions
        scores = [(pet, float(mean @ embedding)) for pet, mean in means.items() if mean is not None]
        if not scores:
            return Match(Doubt.PET_NOT_COMPARABLE if self.unseen else Doubt.NOTHING_ENROLLED)
        first, *others = sorted(scores, key=lambda score: -score[1])
        match = Match(None, *first, *(others[0] if others else (None, None)))
        similarity, lead = match.standing(first[0])
        doubts = {
            Doubt.BELOW_THRESHOLD: similarity < thresholds.similarity,
            Doubt.CLOSE_CALL: lead < thresholds.margin,
            Doubt.PET_NOT_COMPARABLE: bool(self.unseen),  # its look-alike would win unopposed
        }
        return replace(match, doubt=next((doubt for doubt, holds in doubts.items() if holds), None))

    def name(self, faces: Sequence[Face], thresholds: Thresholds) -> list[Match]:
        """A match for each face of one frame."""
        return self.name_embeddings([None if face.rejected else face.embedding for face in faces], thresholds)

    def name_embeddings(self, embeddings: Sequence[Floats | None], thresholds: Thresholds) -> list[Match]:
        """A pet has at most one face in a frame: of two claims the clearly better stands, or neither."""
        claims = [self.match(vector, thresholds) for vector in embeddings]

        def contested(claim: Match) -> bool:
            rivals = [other.similarity or 0 for other in claims if other is not claim and other.pet == claim.pet]
            return any(rival >= (claim.similarity or 0) - thresholds.margin for rival in rivals)

        return [replace(c, doubt=Doubt.PET_SEEN_BESIDE) if c.pet and contested(c) else c for c in claims]

    def look_alikes(self, pet: str, thresholds: Thresholds) -> list[str]:
        """The housemates that come close enough to be taken for it."""
        others = self.directions
        own = others.pop(pet, None)
        return [] if own is None else [other for other, mean in others.items() if mean @ own >= thresholds.similarity]


def _mean(vectors: Sequence[Floats]) -> Floats:
    """The more photos in a unit mean, the nearer it lies to every dog, strangers included.

    So a larger album is divided by the length that the mean of three of its photos would have.
    """
    mean, count = np.mean(vectors, axis=0), len(vectors)
    if count <= CALIBRATED_PHOTOS:
        return unit(mean)
    agreement = (count * mean @ mean - 1) / (count - 1)
    return mean / np.sqrt((1 + (CALIBRATED_PHOTOS - 1) * agreement) / CALIBRATED_PHOTOS)
